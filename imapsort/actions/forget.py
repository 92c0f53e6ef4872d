"""Dropping messages' labels and excerpts, and their trace in the models."""

import time
from collections.abc import Sequence

from imapsort.engine.trainer import Trainer
from imapsort.engine.upkeep import models_locked
from imapsort.rules.labels import rescued_at
from imapsort.rules.moves import Action
from imapsort.store.log import Event
from imapsort.store.models import Purpose
from imapsort.store.state import State


def forget(state: State, events: Sequence[Event]) -> list[str]:
    """A rescue stays a rescue. Returns the senders who therefore stay protected."""
    with models_locked(state):
        return _forget(state, events)


def _forget(state: State, events: Sequence[Event]) -> list[str]:
    now, keys = time.time(), list(dict.fromkeys(event.key for event in events))
    records = list(state.ledger.get_all(keys).values())
    messages = {key: message for key in keys if (message := state.ledger.message(key))}
    Trainer(state, now, may_rebuild=False).unlearn_now(messages)
    with state.transaction():
        state.ledger.put(
            [
                each._replace(facts=each.facts._replace(imported=None, forgotten_at=now))
                for each in records
            ]
        )
        for key in keys:
            state.ledger.drop_excerpt(key)
            state.log.erase_text(key)
        state.senders.prune()
        reason = "label and excerpt dropped"
        state.log.add(Event(now, Action.FORGOT, each.key, "", "", reason) for each in records)
        # Unlearning leaves a faint trace, which the next pass's rebuild removes.
        state.models.rebuild_by(now, whole_group=True)
        state.models.drop(Purpose.FILING)
    return sorted({each.sender for each in records if each.sender and rescued_at(each.facts)})
