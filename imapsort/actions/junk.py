"""Moving mail to Junk on the user's word. Once it is there, it counts as a drag does."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from imapsort.engine.execute import execute
from imapsort.engine.observe.copies import still_there
from imapsort.engine.passes import catch_up
from imapsort.engine.progress import Progress
from imapsort.engine.trainer import Trainer
from imapsort.imap.session import Session
from imapsort.rules.facts import Place
from imapsort.rules.moves import Action, Intent
from imapsort.store.log import Event
from imapsort.store.state import State

REASON = "by `imapsort junk`"


class Junked(NamedTuple):
    folder: str  # as people read it
    events: list[Event]
    # Of the named events, those whose mail was not moved:
    already: list[Event]  # it is in Junk
    missing: list[Event]  # it is deleted, or where no pass looks


def junk(state: State, session: Session, named: Sequence[Event], progress: Progress) -> Junked:
    now, last_event = time.time(), state.log.last_id()
    trainer = Trainer(state, now, progress)
    layout = catch_up(state, session, trainer, progress)[0].layout
    begun = {each.source for each in state.intents.all()}  # by a `junk` that was cut
    keys = {event.key for event in named}
    outside = {
        each.location: each.key
        for each in state.ledger.get_all(keys).values()
        if each.location and each.location not in begun and not each.facts.last_in_junk
    }
    there = still_there(session, layout, outside)
    intents = [
        Intent(outside[at], at, layout.junk.wire_name, Action.JUNKED, REASON) for at in there
    ]
    with state.transaction():
        state.ledger.forget_locations(outside.keys() - there)
        state.arrivals.drop(each for each in state.arrivals.all() if each.key in keys)
        state.intents.put(intents)
    execute(state, session, layout, now, by_hand=True)
    if not state.is_scratch:
        with trainer.at_work():
            trainer.learn()

    logged = (each for each in state.log.after(last_event) if each.action is Action.JUNKED)
    moved = {each.key: each for each in logged if each.key in keys}
    records = state.ledger.get_all(keys).values()
    in_junk = {each.key for each in records if each.facts.place is Place.JUNK}
    others = [event for event in named if event.key not in moved]
    return Junked(
        layout.junk.name,
        list(moved.values()),
        already=[event for event in others if event.key in in_junk],
        missing=[event for event in others if event.key not in in_junk],
    )
