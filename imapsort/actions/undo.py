"""Bringing back mail that imapsort moved."""

import enum
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from imapsort.engine.execute import execute
from imapsort.engine.observe.copies import still_there
from imapsort.engine.observe.download import Downloader
from imapsort.engine.passes import catch_up
from imapsort.engine.progress import Progress
from imapsort.engine.trainer import Trainer
from imapsort.imap.session import Session
from imapsort.mail.address import canonical
from imapsort.rules.facts import By, Facts, Place, Record, Step
from imapsort.rules.folders import Layout
from imapsort.rules.location import Location
from imapsort.rules.moves import Action, Intent
from imapsort.store.log import Event
from imapsort.store.state import State

_OUT_OF_INBOX = (Action.MOVED, Action.SET_ASIDE, Action.FILED)


class Meaning(enum.Enum):
    """What taking a move back teaches."""

    GOOD_MAIL = enum.auto()
    TIDYING = enum.auto()  # nothing
    STAYS_IN_INBOX = enum.auto()


class Undone(NamedTuple):
    events: Sequence[Event] = ()
    elsewhere: Sequence[Event] = ()  # the named events whose mail is not where we put it
    lessons: Sequence[tuple[Event, Meaning]] = ()  # with the moves that were taken back


def moves_since(state: State, since: float) -> list[Event]:
    """Less those that the user has since had their say on."""
    moves = [each for each in state.log.since(since) if each.action in _OUT_OF_INBOX]
    records = state.ledger.get_all(each.key for each in moves)
    return [
        each for each in moves if each.key in records and records[each.key].facts.last_moved_by_us
    ]


def undo(
    state: State,
    session: Session,
    named: Sequence[Event],
    recent: Sequence[Event],
    progress: Progress,
    *,
    teach: bool,
) -> Undone:
    """Naming a message is a verdict on it. The `recent` moves teach what dragging them would."""
    now, last_event = time.time(), state.log.last_id()
    trainer = Trainer(state, now, progress)
    layout = catch_up(state, session, trainer, progress)[0].layout
    inbox, records, moves = layout.inbox.wire_name, {}, {}
    for event in (*recent, *named):
        record, is_named = state.ledger.get(event.key), event in named
        if record and record.location and _can_be_undone(record, is_named=is_named):
            by = By.UNDO_QUIETLY if not teach else By.UNDO if is_named else By.USER
            facts = record.facts if teach else _before_junk_command(record.facts)
            facts = facts.then(Step(Place.INBOX, by, now, inbox))
            # The ledger drops a sender along with the excerpt, and a rescue needs it back.
            at, sender = record.location, record.sender or event.sender
            record = record._replace(sender=sender, speaker=record.speaker or canonical(sender))
            records[at] = record._replace(facts=facts, location=None)
            moves[event.key] = event
    found = {at: records[at] for at in sorted(still_there(session, layout, records))}
    keys = [each.key for each in found.values()]
    excerpts = _dropped_excerpts(state, session, layout, found, trainer, progress)
    with state.transaction():
        state.ledger.put(found.values())
        state.ledger.put_excerpts(excerpts)
        state.downloads.clear()
        state.intents.put(
            Intent(each.key, at, inbox, Action.UNDONE, "moved back to INBOX")
            for at, each in found.items()
        )
    execute(state, session, layout, now, by_hand=True)
    events = [each for each in state.log.after(last_event) if each.action is Action.UNDONE]
    with trainer.at_work():
        trainer.learn()
    believed = state.examples.believed(keys)
    lessons = [(moves[key], _meaning(moves[key], key in believed)) for key in keys if teach]
    return Undone(events, [event for event in named if event.key not in keys], lessons)


def _before_junk_command(facts: Facts) -> Facts:
    """Less the last step if `junk` made it, since that verdict goes with the move."""
    *earlier, last = facts.steps
    return facts._replace(steps=tuple(earlier)) if last[:2] == (Place.JUNK, By.UNDO) else facts


def _meaning(move: Event, is_believed: bool) -> Meaning:
    if move.action is Action.FILED:
        return Meaning.STAYS_IN_INBOX
    return Meaning.GOOD_MAIL if is_believed else Meaning.TIDYING


def _dropped_excerpts(
    state: State,
    session: Session,
    layout: Layout,
    records: Mapping[Location, Record],
    trainer: Trainer,
    progress: Progress,
) -> dict[bytes, bytes]:
    """A long span outlasts the ledger's excerpts, and tidying is told by what it says."""
    lacking = [
        at
        for at, each in records.items()
        if each.facts.steps[-1].by is By.USER
        and each.facts.forgotten_at is None
        and not state.ledger.message(each.key)
    ]
    downloader = Downloader(state, session, trainer.now, progress)
    excerpts: dict[bytes, bytes] = {}
    for name in sorted({at.folder for at in lacking}):
        if folder := layout.find(name):
            uids = [at.uid for at in lacking if at.folder == name]
            downloads = downloader.fetch(session.open(folder).uidvalidity, uids)
            excerpts |= {each.key: each.excerpt for each in downloads.values()}
    return excerpts


def _can_be_undone(record: Record, *, is_named: bool) -> bool:
    facts = record.facts
    if facts.last_moved_by_us:
        # A span brings back what left INBOX, and not what was taken out of the provider's Junk.
        return facts.place is not Place.INBOX and (
            is_named or facts.steps[0].place is not Place.JUNK
        )
    return is_named and (facts.last_in_junk or facts.place is Place.UNSURE)
