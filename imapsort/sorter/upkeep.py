"""Keeps the state file small and the model fresh, once the mail has been dealt with."""

from imapsort.rules.verdicts import Basis
from imapsort.sorter import Work, lacking, model

PRUNE_EVERY = 200  # messages
REBUILD_AFTER = 24 * 3600


def prune_if_due(work: Work) -> None:
    state = work.state
    if state.health.untidy >= PRUNE_EVERY:
        with state.transaction():
            if state.ledger.prune():
                state.mark_stale(work.now)
            state.log.prune()
            state.update(untidy=0)


def refresh_model(work: Work) -> None:
    state = work.state
    if lacking(state):
        return
    lessons = state.ledger.lessons()
    stale_since = state.health.stale_since
    if stale_since is None and model.leave_a_trace(lessons):
        state.mark_stale(work.now)
    stale = stale_since is not None and work.now - stale_since >= REBUILD_AFTER
    # The pass that takes a correction stays quick; a later one rebuilds.
    if not state.has_model(model.recipe(state)) or (stale and not _took_a_verdict(work)):
        with model.turn:
            model.rebuild(work)
    elif len(lessons) >= model.LESSONS_PER_SNAPSHOT:
        with model.turn:
            model.load(work)


def _took_a_verdict(work: Work) -> bool:
    records = (work.state.ledger.get(event.key) for event in work.events)
    return any(record and record.entry.basis is Basis.VERDICT for record in records)
