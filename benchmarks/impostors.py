"""Impostors: false alarms on real mail, model-written frauds, and what known people cost.

Each mailbox is replayed in order. All mail is kept, and the user writes to whoever has sent three.
"""

import argparse
import contextlib
import email.utils
import random
import re
import string
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.report import heading, row
from imapsort.config.settings import Account
from imapsort.contacts import AddressBook
from imapsort.contacts.contact import Contact
from imapsort.engine import people
from imapsort.engine.standing import Standings
from imapsort.learn.speaker.identity import own_site, speaker_of
from imapsort.learn.speaker.impostors import Impostor, Person
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from imapsort.rules.facts import By, Facts, Mark, Place, Record, Step
from imapsort.store.state import State, open_state

FREQUENT = 3
KEPT = Facts((Step(Place.INBOX, By.NOBODY, 0),), frozenset([Mark.READ]))

# From headers that pose as {name} <{local}@{label}.{ending}>.
FRAUDS = {
    "a letter dropped": "{name} <{local}@{dropped}.{ending}>",
    "a letter doubled": "{name} <{local}@{doubled}.{ending}>",
    "two letters swapped": "{name} <{local}@{swapped}.{ending}>",
    "a hyphen added": "{name} <{local}@{hyphened}.{ending}>",
    "another ending": "{name} <{local}@{label}.cam>",
    "a word added": "{name} <{local}@{label}-finance.{ending}>",
    "their domain as a host": "{name} <{local}@{label}.{ending}.mailhub.example>",
    "free mail": "{name} <private.box771@gmail.com>",
    "free mail, with a title": '"Dr. {name} | Director" <private.box771@outlook.com>',
    "an unrelated domain": "{name} <office@hacked.example>\nReply-To: box771@gmail.com",
    "their address as the name": '"{local}@{label}.{ending}" <office@hacked.example>',
    "a desk at a misspelling": "Accounts <accounts@{doubled}.{ending}>",
}


@contextlib.contextmanager
def empty_state() -> Iterator[State]:
    with tempfile.TemporaryDirectory() as name:
        account = Account("home", "localhost", "you@home.example", Path(name, "state"), Path(name))
        with open_state(account) as state, state.transaction():
            yield state


def load(folder: Path) -> list[Message]:
    """Oldest first. The Enron folders keep each sender's name in a header of their own."""
    dated = []
    for path in sorted(folder.rglob("*.eml")):
        raw = path.read_bytes()
        if name := re.search(rb'(?m)^X-From: "?([^"<@\r\n]+)', raw):
            raw = re.sub(rb"(?m)^From: (\S+)", lambda m: b'From: "%s" <%s>' % (name[1], m[1]), raw)
        date = re.search(rb"(?m)^Date: (.*)", raw)
        parsed = date and email.utils.parsedate(date[1].decode(errors="replace"))
        dated.append((parsed or (), len(dated), read(raw).message))
    return [message for *_, message in sorted(dated)]


def record_of(message: Message, number: int = 0) -> Record:
    speaker = speaker_of(message).key
    return Record(b"%d" % number, 0, message.sender, message.authenticity, speaker=speaker)


def impostor(state: State, message: Message) -> Impostor | None:
    return Standings(state.senders, state.account).impostor(record_of(message), message)


def replay(state: State, mail: Sequence[Message]) -> Iterator[tuple[Message, Impostor | None]]:
    sent: Counter[str] = Counter()
    for number, message in enumerate(mail):
        yield message, impostor(state, message)
        record, person = record_of(message, number), Person(message.display_name, message.sender)
        state.ledger.put([record._replace(facts=KEPT)])
        sent[record.speaker] += 1
        if sent[record.speaker] == FREQUENT and not speaker_of(message).is_carried:
            state.senders.note(person.address, own_site(person.address), 0, as_sender=False)
            state.senders.note_cues(people.cues_of([person]))


def frauds(state: State, mail: Sequence[Message]) -> Iterator[tuple[str, Impostor | None]]:
    """Against each known sender who has a full name and a domain of their own."""
    known = {address for address, _ in state.senders.endorsed()}
    names = {each.sender: each.display_name for each in mail if each.sender in known}
    for address, name in names.items():
        label, _, ending = own_site(address).partition(".")
        if len(label) > 3 and re.fullmatch(r"\w+ \w+", name):
            start, a, b, end = label[:1], label[1], label[2], label[3:]
            parts = {
                "name": name,
                "local": address.partition("@")[0],
                "label": label,
                "dropped": start + a + end,
                "doubled": start + a + a + b + end,
                "swapped": start + b + a + end,
                "hyphened": f"{start}{a}-{b}{end}",
            }
            for shape, header in FRAUDS.items():
                raw = f"From: {header.format(**parts, ending=ending)}\nSubject: Payment\n\nHello"
                message = read(raw.encode()).message
                if message.sender != address:
                    yield shape, impostor(state, message)


def cpu_seconds(mail: Sequence[Message], known: int) -> float:
    """To find how every sender stands, and whom they pose as."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 10)))

    cards = [
        Contact(f"{word()} {word()}", frozenset([f"{word()}@{word()}.com"])) for _ in range(known)
    ]
    records, times = list(map(record_of, mail)), []
    with empty_state() as state:
        people.note_contacts(state, AddressBook(cards, []), 0)
        for _ in range(5):
            standings, start = Standings(state.senders, state.account), time.process_time()
            for record, message in zip(records, mail, strict=True):
                standings.impostor(record, message)
            times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mailboxes", type=Path, nargs="+", help="folders of good mail")
    parser.add_argument("--list", action="store_true", help="print each false alarm")
    arguments = parser.parse_args()

    caught: Counter[tuple[str, bool | None]] = Counter()
    heading("Mailbox", "Messages", "Set aside", "Junked")
    for folder in arguments.mailboxes:
        mail = load(folder)
        with empty_state() as state:
            alarms = [(message, found) for message, found in replay(state, mail) if found]
            caught.update((shape, found and found.is_sure) for shape, found in frauds(state, mail))
        sure = sum(found.is_sure for _, found in alarms)
        row(folder, len(mail), len(alarms) - sure, sure)
        for message, found in alarms if arguments.list else ():
            print("   ", ascii(message.header("from")), ascii(found.reason))

    heading("Fraud", "Junked", "Set aside", "Missed")
    for shape in FRAUDS:
        row(shape, *(caught[shape, outcome] for outcome in (True, False, None)))

    heading("Known people", "CPU microseconds a message")
    strangers = list({each.sender: each for each in mail}.values())
    for known in (0, 20_000):
        row(f"{known:,}", round(1e6 * cpu_seconds(strangers, known) / len(strangers)))


if __name__ == "__main__":
    main()
