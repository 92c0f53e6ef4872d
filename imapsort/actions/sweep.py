"""Spam that was already in INBOX, which a pass leaves alone."""

import time

from imapsort.engine.assess import assess_in_batches
from imapsort.engine.execute import execute
from imapsort.engine.handover import note_sweep
from imapsort.engine.intend import commit_plan
from imapsort.engine.observe.download import Downloader
from imapsort.engine.observe.sampling import MAX_ARRIVALS
from imapsort.engine.passes import catch_up
from imapsort.engine.progress import Progress
from imapsort.engine.trainer import Trainer
from imapsort.imap.session import Session
from imapsort.mail.message import Message
from imapsort.rules.decide import Policy
from imapsort.rules.facts import By, Place, Record, Step
from imapsort.rules.location import Location
from imapsort.rules.moves import Action, Arrival
from imapsort.rules.plan import plan
from imapsort.store.log import Event
from imapsort.store.state import State


def sweep(state: State, session: Session, since: float, progress: Progress) -> list[Event]:
    """Moves the unread spam that arrived since a time to Junk, unless this is a dry run."""
    now, last_event = time.time(), state.log.last_id()
    trainer = Trainer(state, now, progress)
    layout = catch_up(state, session, trainer, progress)[0].layout
    inbox, opened = layout.inbox.wire_name, session.open(layout.inbox)
    unread = {
        row.uid: row
        for row in session.rows_from(1, opened, MAX_ARRIVALS)
        if (row.arrived or now) >= since
        and not (row.read or row.answered_or_flagged or row.deleted)
    }
    downloads = Downloader(state, session, now, progress).fetch(opened.uidvalidity, list(unread))
    known = state.ledger.get_all(each.key for each in downloads.values())

    def found_in_inbox(uid: int) -> tuple[Arrival, Record, Message]:
        key, excerpt, sender, authenticity, *_ = downloads[uid]
        record = known.get(key) or Record(key, unread[uid].arrived or now, sender, authenticity)
        if record.facts.place is not Place.INBOX:
            record = record._replace(
                facts=record.facts.then(Step(Place.INBOX, By.NOBODY, now, inbox))
            )
        arrival = Arrival(
            key, Location(inbox, opened.uidvalidity, uid), unread[uid].not_junk_keyword
        )
        record = record._replace(sender=sender, speaker=downloads[uid].speaker)
        return arrival, record, Message.from_excerpt(excerpt)

    with trainer.at_work():
        mail = map(found_in_inbox, sorted(unread.keys() & downloads.keys()))
        cases = assess_in_batches(state, trainer, mail, {})
    planned = plan(cases, Policy(layout.junk.wire_name), state.memos.brake.get().regulars)
    spam = [
        pair
        for pair in zip(cases, planned.decisions, strict=True)
        if pair[1].action is Action.MOVED
    ]
    planned = planned._replace(decisions=[decision for _, decision in spam])
    commit_plan(state, [case for case, _ in spam], planned, layout, now, shadow=False)
    with state.transaction():
        state.downloads.clear()
        state.ledger.put_excerpts(
            {each.key: each.excerpt for each in downloads.values() if each.key not in known}
        )
        note_sweep(state.memos)
    execute(state, session, layout, now, by_hand=True)
    return [each for each in state.log.after(last_event) if each.action is Action.MOVED]
