"""How quick and how light `imapsort watch` is."""

import itertools
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from email.utils import formatdate

from benchmarks.corpus import Sample
from benchmarks.meters import cpu_seconds_of, megabytes_of
from benchmarks.report import row
from benchmarks.rig import Rig
from tests.support.mailbox import DAY, Mailbox
from tests.support.proxy import Proxy
from tests.support.sorter import account_settings, eventually

# `imapsort`, on a clock that is ahead by the number of days in a file.
_DAYS_AHEAD = """
import pathlib, sys, time
from imapsort.cli import main, watch
days, real = pathlib.Path(sys.argv.pop(1)), time.time
time.time = lambda: real() + days.stat().st_size * 86400
watch.TRIM_SECONDS = 0  # as a day has time for
main.launch()
"""


def latency(title: str, rig: Rig, spam: Sequence[Sample]) -> None:
    """The announcement is timed by a second client that idles on INBOX."""
    mailbox, sorter = rig.mailbox, rig.sorter
    junk = mailbox.server.maildir(mailbox.user, "Junk")
    listener = Mailbox(mailbox.server, user=mailbox.user).client
    listener.select_folder("INBOX", readonly=True)
    listener.idle()
    after_announcement, after_delivery = [], []

    def junk_changed_at() -> list[int]:
        return [os.stat(junk / name).st_mtime_ns for name in ("cur", "new")]

    with sorter.started("watch"):
        eventually(lambda: "watching" in sorter.output())
        for sample in spam:
            time.sleep(1.5)
            while listener.idle_check(0):
                pass
            before = junk_changed_at()
            mailbox.deliver(sample.delivered(time.time_ns(), formatdate()))
            delivered = time.perf_counter()
            heard = itertools.chain.from_iterable(iter(lambda: listener.idle_check(5), []))
            if not any(news[1] == b"EXISTS" for news in heard):
                continue  # a pass that was due anyway has moved it, before it was announced
            announced = time.perf_counter()
            while junk_changed_at() == before and time.perf_counter() < announced + 3:
                time.sleep(0.002)
            if junk_changed_at() != before:
                after_announcement.append(time.perf_counter() - announced)
                after_delivery.append(time.perf_counter() - delivered)
    for start, times in ("announcement", after_announcement), ("delivery", after_delivery):
        summary = f"median {statistics.median(times):.3f} s, slowest {max(times):.3f} s"
        row(f"`watch`: from {start} to Junk, {title}", f"{summary}, of {len(times)}")


def many_accounts(title: str, rigs: Sequence[Rig], spam: Sample) -> None:
    for rig in rigs:
        rig.fill(300, 200)
    sorter = rigs[0].sorter
    sorter.settings["accounts"] = [account_settings(rig.mailbox, rig.mailbox.user) for rig in rigs]
    sorter.configure()
    with sorter.started("watch") as process:
        eventually(lambda: sorter.output().count("watching") == len(rigs), 600)
        for rig in rigs:
            rig.mailbox.deliver(spam.delivered(0, formatdate()))
        eventually(lambda: sorter.output().count("Moved") == len(rigs))
        time.sleep(5)
        before = cpu_seconds_of(process.pid)
        time.sleep(120)
        share = (cpu_seconds_of(process.pid) - before) / 120
        resting, peak = megabytes_of(process.pid), megabytes_of(process.pid, "VmHWM")
    row(
        f"`watch`: {len(rigs)} accounts, {title}",
        f"{resting:.0f} MB and {share:.2%} of a core at rest; peak {peak:.0f} MB",
    )


def growth(rig: Rig, samples: Sequence[Sample]) -> None:
    sorter, mail, sizes, descriptors = rig.sorter, itertools.cycle(samples), [], []

    def wait_for_idle() -> None:
        # The doorbell on INBOX is the second to start, and starts after the pass.
        eventually(lambda: len(proxy.sent("IDLE")) >= 2)

    with Proxy(rig.mailbox.server) as proxy:
        sorter.configure(port=proxy.port)
        with sorter.started("watch") as process:
            wait_for_idle()
            for _ in range(100):
                proxy.hang_up()
                proxy.commands.clear()
                rig.put(itertools.islice(mail, 100))
                wait_for_idle()
                sizes.append(megabytes_of(process.pid))
                descriptors.append(len(os.listdir(f"/proc/{process.pid}/fd")))
    sorter.configure(port=rig.mailbox.server.port)
    medians = (statistics.median(sizes[start : start + 10]) for start in range(0, len(sizes), 10))
    row(
        "`watch`: after each 1,000 deliveries and 10 reconnects",
        f"{', '.join(f'{size:.0f}' for size in medians)} MB; "
        f"{descriptors[0]} descriptors at first, {descriptors[-1]} at last",
    )


def weeks(rig: Rig, samples: Sequence[Sample], number: int, a_day: int = 30) -> None:
    """Memory at rest as days go by, each with new mail, a digest and a rebuild of the models."""
    days, mail, sizes = rig.sorter.folder / "days", itertools.cycle(samples), []
    days.touch()
    command = [sys.executable, "-c", _DAYS_AHEAD, days, *rig.command("watch")[1:]]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            for day in range(1, 7 * number + 1):
                days.write_bytes(b"." * day)
                today = list(itertools.islice(mail, a_day))
                rig.put([each for each in today if each.is_spam], age=-day * DAY)
                rig.put([each for each in today if not each.is_spam], flags="S", age=-day * DAY)
                _wait_for_rest(process.pid)
                sizes.append(megabytes_of(process.pid))
        finally:
            process.kill()
    medians = (statistics.median(sizes[start : start + 7]) for start in range(0, len(sizes), 7))
    row(
        f"`watch`: in each week of {a_day} messages a day",
        f"{', '.join(f'{size:.0f}' for size in medians)} MB",
    )


def _wait_for_rest(pid: int) -> None:
    before = -1.0
    while (used := cpu_seconds_of(pid)) > before + 0.02:
        before = used
        time.sleep(1.2)
