"""The mailbox replay: what a user gets, through a real server and `imapsort run`."""

import contextlib
import random
import re
import subprocess
import tempfile
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import offline
from benchmarks.corpus import Sample
from benchmarks.offline import Tally
from tests.support.mailbox import SEEN, Mailbox
from tests.support.servers import Server
from tests.support.sorter import Sorter

BETWEEN_PASSES = 50


@dataclass(frozen=True)
class Habits:
    title: str
    in_junk: int = 200  # at the start
    in_inbox: int = 1_000_000  # the same, at most
    spam_left: float = 0  # the share of missed spam that stays unread in INBOX
    ham_unopened: float = 0  # the share of senders whose mail is never opened

    @property
    def careless(self) -> bool:
        return bool(self.spam_left or self.ham_unopened)

    def opens(self, sample: Sample) -> bool:
        if not self.ham_unopened:
            return True
        message = sample.message
        # Where a corpus has no senders, the start of the subject stands in for one.
        subject = re.sub(r"^((re|fwd?) ?: ?)+", "", message.subject.lower())
        sender = message.sender or " ".join(subject.split()[:2])
        return zlib.crc32(sender.encode()) % 300 >= 300 * self.ham_unopened


USERS = {
    "tidy": Habits("tidy user"),
    "few": Habits("only 20 in Junk", in_junk=20),
    "little-ham": Habits("200 in INBOX, up to 800 in Junk", in_junk=800, in_inbox=200),
    "least": Habits("50 in INBOX, 20 in Junk", in_junk=20, in_inbox=50),
    "leaves-spam": Habits("leaves a fifth of missed spam", spam_left=1 / 5),
    "unopened": Habits("never opens a third of ham", ham_unopened=1 / 3),
}


def split(samples: Sequence[Sample], habits: Habits) -> tuple[list[Sample], list[Sequence[Sample]]]:
    """The mail that is already there, and the batches that arrive."""
    third = len(samples) // 3
    existing = offline.newest(samples[:third], habits.in_inbox, habits.in_junk)
    return existing, offline.in_batches(samples[third:], BETWEEN_PASSES)


def simulate(samples: Sequence[Sample], habits: Habits, name: str) -> Tally:
    """Without a server, for a user who corrects everything."""
    return offline.tally(offline.simulate(name, *split(samples, habits)))


def replay(server: Server, samples: Sequence[Sample], habits: Habits, classifier: str) -> Tally:
    existing, batches = split(samples, habits)
    tally: Tally = Counter()
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Mailbox(server)) as mailbox:
        sorter, client = Sorter(Path(folder), mailbox), mailbox.client
        sorter.settings["classifier"] = classifier
        sorter.configure()
        if habits.careless:  # Dovecot takes no dates in the future, so begin in the past
            sorter.days_ahead = -len(batches) - 1

        def run() -> None:
            if habits.careless:  # in this process, where the clock can be set a day on
                sorter.days_ahead += 1
                sorter.run()
            else:
                subprocess.run(sorter.command("run"), check=True, capture_output=True)

        def newcomers(name: str, first_uid: int) -> dict[int, Sample]:
            client.select_folder(name)
            uids = [uid for uid in client.search(["UID", f"{first_uid}:*"]) if uid >= first_uid]
            rows = client.fetch(uids, ["BODY.PEEK[]<0.60>"]).items()
            return {uid: samples[int(row[b"BODY[]<0>"].split()[4][:-1])] for uid, row in rows}

        for sample in existing:
            days_ago = (batches[0][0].number - sample.number) / BETWEEN_PASSES
            flags = [SEEN] if not sample.is_spam and habits.opens(sample) else []
            mailbox.deliver(
                sample.delivered(), "Junk" if sample.is_spam else "INBOX", flags, days_ago
            )
        run()
        for batch in batches:
            first = {name: client.select_folder(name)[b"UIDNEXT"] for name in ("INBOX", "Junk")}
            mailbox.deliver_all([sample.delivered() for sample in batch])
            run()
            junked, left = newcomers("Junk", first["Junk"]), newcomers("INBOX", first["INBOX"])
            assert sorted(each.number for each in [*junked.values(), *left.values()]) == [
                each.number for each in batch
            ], "mail was lost or doubled"
            tally += offline.tally([offline.Outcome(it, 0, it in junked.values()) for it in batch])

            opened = [uid for uid, each in left.items() if not each.is_spam and habits.opens(each)]
            client.add_flags(opened, [SEEN])
            missed = [uid for uid, each in left.items() if each.is_spam]
            if dragged := [uid for uid in missed if chance.random() >= habits.spam_left]:
                client.move(dragged, "Junk")
            if rescued := [uid for uid, each in junked.items() if not each.is_spam]:
                client.select_folder("Junk")
                client.move(rescued, "INBOX")
    return tally
