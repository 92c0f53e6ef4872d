"""Time, memory and round trips against Dovecot on loopback, beside the peers. Linux only."""

import argparse
import compileall
import functools
import itertools
import random
import statistics
import tempfile
import time
from pathlib import Path

import imapsort
from benchmarks import address_books, corpus, isbg, watching
from benchmarks.bogofilter import Bogofilter
from benchmarks.meters import SLOW_LINE, Cost, counting_relay, measure, median
from benchmarks.report import heading, row
from benchmarks.rig import INSTALLED, Rig
from imapsort.learn.classifiers import Label
from tests.support.servers import Server, dovecot

REPEATS = 21
EVERY_FEATURE = {
    "unsure": "Unsure",
    "digest": "daily",
    "mark_read": True,
    "rescue": True,
    "contacts": "people.vcf",
    "share": "all",
    "file_into": ["Archive"],
    "mailings": "Mailings",
    "digest_at": "07:00",
}


class Benchmark:
    """The accounts learn from a random two thirds of the corpus, and the rest is their new mail."""

    def __init__(
        self, server: Server, folder: Path, samples: list[corpus.Sample], released: str | None
    ) -> None:
        random.Random(0).shuffle(samples)
        self._old, self._new = samples[len(samples) // 3 :], samples[: len(samples) // 3]
        self._thousand = list(itertools.islice(itertools.cycle(self._new), 1000))
        self._new_spam = [each for each in self._new if each.is_spam]
        self._server, self._folder = server, folder
        self._programs = {"now": INSTALLED} | ({"released": released} if released else {})

    def _rig(self, program: str = INSTALLED) -> Rig:
        return Rig(self._server, self._folder, self._old, program)

    def _full_rig(self, program: str = INSTALLED) -> Rig:
        """An account whose ledger is at its limits."""
        rig = self._rig(program)
        for _ in range(2):
            rig.fill(2500, 2000)
            rig.run()
        return rig

    @functools.cached_property
    def _full(self) -> Rig:
        return self._full_rig()

    def _sort(self, samples: list[corpus.Sample]) -> Cost:
        """A run on a full model that has nothing else to do."""
        self._full.run()
        self._full.put(samples)
        return self._full.run()

    def idle(self) -> None:
        rig = self._rig()
        rig.fill(200, 100)
        for number in range(50):
            rig.mailbox.create(f"Folder {number}")
        rig.run()
        trips = rig.run_counted()[1].round_trips
        row("Nothing new, 55 folders", f"{trips} round trips")
        rig = self._rig()
        rig.fill(200, 100)
        (rig.sorter.folder / "people.vcf").write_text("BEGIN:VCARD\nEMAIL:a@b.example\nEND:VCARD\n")
        rig.sorter.configure(**EVERY_FEATURE)
        rig.run()
        rig.run()
        ours, bare = map(
            median, zip(*((rig.run(), rig.run_bare_script()) for _ in range(REPEATS)), strict=True)
        )
        row(
            "Nothing new, every feature on",
            f"{ours.wall:.3f} s; {ours.wall / bare.wall:.2f} times "
            f"the bare script's {bare.wall:.3f} s",
        )

    def single(self) -> None:
        rig, pairs = self._full, []
        for sample in self._new_spam[:REPEATS]:
            rig.put([sample])
            pairs.append((rig.run(), rig.run_bare_script()))
        ours, bare = map(median, zip(*pairs, strict=True))
        row(
            "One new message, full model",
            f"{ours.wall:.3f} s; {ours.wall / bare.wall:.2f} times the bare script",
        )
        client = rig.mailbox.client
        client.select_folder("INBOX")
        client.move(client.search()[-REPEATS - 1], "Junk")
        rig.put(self._new[:1])
        row("A correction and a new message", rig.run())

    def commands(self) -> None:
        """On a small mailbox, and on a full ledger."""
        small = self._rig()
        small.fill(200, 100)
        small.run()
        file = self._new_spam[0].path
        for words in (
            *(["status"], ["log"], ["log", "--search", "the"], ["digest"], ["allow"], ["doctor"]),
            *(["explain", file], ["train", "--spam", file], ["forget", "ID"], ["run", "--dry-run"]),
            *(["sweep"], ["retrain"], ["backtest"]),
        ):
            costs = [
                measure(rig.command(*(rig.last_id() if each == "ID" else each for each in words)))
                for rig in (small, self._full)
            ]
            row(
                f"`{words[0]}` {' '.join(map(str, words[1:2])) * (words[-1] != file)}",
                " / ".join(map(str, costs)),
            )

    def features(self) -> None:
        """With every feature on: 300 old and 100 new messages, then ten times as many."""
        small, large = (self._features_at(scale) for scale in (1, 10))
        for title in small:
            row(title, f"{small[title]} / {large[title]}")

    def _features_at(self, scale: int) -> dict[str, Cost]:
        rig, costs = self._rig(), {}
        rig.fill(200 * scale, 100 * scale)
        rig.sorter.configure(**EVERY_FEATURE | {"contacts": None})
        costs["First pass"] = rig.run()
        for name, write in ("people.vcf", address_books.vcard), ("people.csv", address_books.csv):
            write(rig.sorter.folder / name, 2000 * scale)
            rig.sorter.configure(contacts=name)
            costs[f"Reading {name}, of 2,000 / 20,000 contacts"] = rig.run()
        costs["Nothing new"] = rig.run()
        rig.put(self._thousand[: 100 * scale])
        costs["100 / 1,000 new, with mailings"] = rig.run()
        rig.run()
        rig.put(self._new[-1:])
        costs["One new message"] = rig.run()
        for words in ["mailings"], ["digest"], ["status"], ["log", "--search", "e"]:
            costs[f"`{' '.join(words)}`"] = measure(rig.command(*words))
        stayed = [
            each for each in rig.sorter.json("log", "--search", "e") if each["action"] == "stayed"
        ]
        costs["`junk ID`"] = measure(rig.command("junk", stayed[-1]["id"]))
        costs["`backup`"] = measure(rig.command("backup", rig.sorter.folder / "backup"))
        return costs

    def drags(self) -> None:
        costs = []
        for sender in (b"", b"From: one@shop.example\n"):
            rig = self._rig()
            rig.fill(200, 100)
            rig.run()
            rig.put(
                itertools.islice(itertools.cycle(self._new_spam), 2500), flags="S", on_top=sender
            )
            rig.run()
            client = rig.mailbox.client
            client.select_folder("INBOX")
            client.move("201:*", "Junk")
            costs.append(rig.run().cpu)
        row("2,500 dragged to Junk", f"{costs[0]:.1f} s of CPU; {costs[1]:.1f} s from one sender")

    def filing(self) -> None:
        """Two accounts with the same mail in 100 folders, of which one names them all."""
        plain, naming = self._rig(), self._rig()
        names = [f"Folder{number}" for number in range(100)]
        naming.sorter.configure(file_into=names)
        for rig in (plain, naming):
            rig.fill(1000, 500)
            for name in names:
                rig.mailbox.create(name)
                rig.fill(40, 0, name)
            rig.run()
        for size, repeats in (0, REPEATS), (1, REPEATS), (1000, 3):
            pairs = []
            for number in range(repeats):
                for rig in (plain, naming):
                    rig.run()
                    rig.put(itertools.islice(itertools.cycle(self._new), number, number + size))
                pairs.append((plain.run(), naming.run()))
            without, with_filing = map(median, zip(*pairs, strict=True))
            row(f"100 folders named, {size} new", f"{with_filing.wall / without.wall:.2f} times")
        extra = naming.state_megabytes() - plain.state_megabytes()
        row("100 folders named, the state file", f"{extra:.0f} MB more")

    def slow_line(self) -> None:
        """80 ms and 10 Mbit/s, on a server that offers COMPRESS."""
        with dovecot("protocol imap {\n mail_plugins = imap_zlib\n}\n") as server:
            rig = Rig(server, self._folder, self._old)
            rig.fill(4000, 1000)
            for title, program in self._programs.items():
                with counting_relay(server.port, SLOW_LINE) as traffic:
                    cost = measure(rig.setup_command(program, traffic.port, title))
                megabytes = traffic.downloaded / 1e6
                row(
                    f"Slow line: `setup` on 5,000, {title}",
                    f"{cost}; {megabytes:.0f} MB downloaded",
                )
            rig.run()
            for size in (0, 1, 1000):
                rig.run()
                rig.put(itertools.islice(itertools.cycle(self._new), size))
                cost, traffic = rig.run_counted(SLOW_LINE)
                row(f"Slow line: {size} new", f"{cost}; {traffic.round_trips} round trips")

    def latency(self) -> None:
        for title, program in self._programs.items():
            watching.latency(title, self._full_rig(program), self._new_spam[:REPEATS])

    def thousand(self) -> None:
        rig, batch = self._full, self._thousand
        (self._folder / "bogofilter").mkdir()
        peer = Bogofilter(self._folder / "bogofilter")
        peer.learn(self._old)
        costs, peer_times = [], []
        for _ in range(9):
            costs.append(self._sort(batch))
            started = time.perf_counter()
            peer.judge(batch)
            peer_times.append(time.perf_counter() - started)
        ours, peers = median(costs), statistics.median(peer_times)
        ratio = ours.wall / peers
        row("1,000 new messages", f"{ours}; {ratio:.1f} times bogofilter's {peers:.2f} s")
        row("The next pass, which finds the moved spam in Junk", rig.run())
        rig.put(batch)
        row("1,000 new messages", f"{rig.run_counted()[1].round_trips} round trips")
        row("10,000 new messages", self._sort(batch * 10))

    def isbg(self) -> None:
        rig, batch = self._rig(), self._thousand
        rig.put(batch)
        before = [self._sort(batch) for _ in range(4)]
        theirs = isbg.seconds_to_sort(rig, self._folder)
        assert rig.mailbox.client.select_folder("Junk")[b"EXISTS"], "isbg sorted nothing"
        ours = median(before + [self._sort(batch) for _ in range(4)]).wall
        row(
            "1,000 new messages, beside isbg",
            f"{ours:.2f} s; isbg takes {theirs / ours:.0f} times as long, {theirs:.0f} s",
        )

    def large(self) -> None:
        small, large = self._rig(), self._rig()
        small.fill(200, 100)
        small.run()
        large.fill(90_000, 10_000)
        cost, traffic = large.run_counted()
        row("First pass on 100,000", f"{cost}; {traffic.downloaded / 1e6:.0f} MB downloaded")
        at_large, at_small = map(
            median, zip(*((large.run(), small.run()) for _ in range(REPEATS)), strict=True)
        )
        row(
            "Nothing new at 100,000", f"{at_large.cpu / at_small.cpu:.2f} times the CPU time at 300"
        )
        large.put(itertools.islice(itertools.cycle(self._new), 100_000))
        cost, traffic = large.run_counted()
        row(
            "Bulk import of 100,000 unread into INBOX",
            f"{cost}; {traffic.downloaded / 1e6:.0f} MB downloaded",
        )

    def state(self) -> None:
        for title, program in self._programs.items():
            rig, sizes = self._rig(program), []
            for _ in range(12):
                rig.fill(2500, 1500)
                rig.put(self._thousand)
                rig.run()
                sizes.append(f"{rig.state_megabytes():.0f}")
            row(f"State file after each 5,000 messages, {title}", f"{', '.join(sizes)} MB")

    def accounts(self) -> None:
        spam = next(each for each in self._old if each.is_spam)
        for title, program in self._programs.items():
            watching.many_accounts(title, [self._rig(program) for _ in range(50)], spam)

    def growth(self) -> None:
        watching.growth(self._full, self._new)

    def weeks(self) -> None:
        rig = self._rig()
        rig.fill(200, 100)
        rig.sorter.configure(unsure="Unsure", mailings="Mailings", digest="daily")
        rig.run()
        watching.weeks(rig, self._new + self._old, 12)


CASES = [name for name in vars(Benchmark) if not name.startswith("_")]


def _load(folder: Path) -> list[corpus.Sample]:
    if (folder / "index.tsv").exists():
        return corpus.load(folder)
    files = enumerate(sorted(folder.absolute().glob("*/*/*.eml")))
    return [
        corpus.Sample(number, Label.SPAM if path.parts[-3] == "spam" else Label.HAM, path)
        for number, path in files
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus", type=Path, help="a folder with an index.tsv, or with good/ and spam/"
    )
    parser.add_argument("--released", metavar="COMMAND", help="an earlier imapsort, to compare")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(imapsort.__file__).parent, quiet=1)  # as pip does on installing
    with dovecot() as server, tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(server, Path(folder), _load(arguments.corpus), arguments.released)
        heading("Work", "Measured")
        for case in arguments.cases:
            getattr(benchmark, case)()


if __name__ == "__main__":
    main()
