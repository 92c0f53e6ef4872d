"""Who sends mailings, how many of them are opened, and where the next would go."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from imapsort.engine.access import open_session
from imapsort.engine.passes import catch_up
from imapsort.engine.preview import preview
from imapsort.engine.progress import Progress
from imapsort.engine.trainer import Trainer
from imapsort.errors import ImapsortError, StateError
from imapsort.imap.session import Session
from imapsort.learn.kind import kinds_of
from imapsort.mail.message import Message
from imapsort.rules.decide import BLOCKED, ENDED
from imapsort.rules.facts import Facts, Mark, Place, Record
from imapsort.rules.folders import Layout
from imapsort.rules.location import Location
from imapsort.store.state import State


class MailingSender(NamedTuple):
    """One speaker of mailings."""

    address: str
    name: str
    received: int
    opened: int
    latest: float
    goes_to: str  # a folder, as people read it


class Sources(NamedTuple):
    sources: list[MailingSender]  # the never opened first, then those that send most
    problem: str | None  # why the server was not asked


class _Mailing(NamedTuple):
    chance: float  # that it is one
    record: Record
    message: Message


def sources(state: State, since: float, progress: Progress) -> Sources:
    """The state is a scratch copy. The server is asked, as no pass looks at filed mail's flags."""
    trainer = Trainer(state, time.time(), progress)
    try:
        with open_session(state) as session:
            layout = catch_up(state, session, trainer, progress)[0].layout
            groups = _by_speaker(state, since)
            places = (each.record.location for group in groups for each in group)
            read, problem = _read_among(session, layout, filter(None, places)), None
    except StateError:
        raise
    except ImapsortError as error:
        groups, read, problem = _by_speaker(state, since), set(), str(error)

    typical = [max(group, key=lambda each: each.chance) for group in groups]
    as_new = [(each.record._replace(facts=Facts()), each.message) for each in typical]
    with trainer.at_work():
        decided = preview(state, trainer, as_new)
    found = []
    for group, (_, decision) in zip(groups, decided, strict=True):
        is_kept = any(_is_kept(each.record.facts) for each in group)
        if is_kept or decision.reason in (BLOCKED, ENDED):  # the rest is plain spam
            found.append(_source(group, read, decision.folder or "INBOX"))
    found.sort(key=lambda each: (each.opened > 0, -each.received, each.address))
    return Sources(found, problem)


def _by_speaker(state: State, since: float) -> list[list[_Mailing]]:
    groups: dict[str, list[_Mailing]] = {}
    for record, message in state.review.came_since(since):
        if record.speaker and (kinds := kinds_of(message)).may_be_mailing:
            groups.setdefault(record.speaker, []).append(_Mailing(kinds.mailing, record, message))
    return list(groups.values())


def _read_among(session: Session, layout: Layout, locations: Iterable[Location]) -> set[Location]:
    by_folder: dict[str, list[int]] = {}
    for each in locations:
        by_folder.setdefault(each.folder, []).append(each.uid)
    read = set()
    for name, uids in by_folder.items():
        if folder := layout.find(name):
            uidvalidity = session.open(folder).uidvalidity
            read |= {Location(name, uidvalidity, uid) for uid in session.touched(sorted(uids))}
    return read


def _is_kept(facts: Facts) -> bool:
    return not facts.last_in_junk and facts.place is not Place.UNSURE


def _source(group: Sequence[_Mailing], read: set[Location], goes_to: str) -> MailingSender:
    records = [each.record for each in group]
    _, latest, message = max(group, key=lambda each: each.record.arrived)
    opened = sum(
        Mark.READ in each.facts.marks
        or (each.location in read and Mark.MARKED_READ not in each.facts.marks)
        for each in records
    )
    return MailingSender(
        latest.sender, message.display_name, len(group), opened, latest.arrived, goes_to
    )
