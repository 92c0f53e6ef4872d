"""Once the mail has been dealt with: keeping the state file small, and noting how it went."""

import contextlib
from collections.abc import Iterator, Sequence

from imapsort.engine import filing, handover
from imapsort.engine.progress import Progress, silent
from imapsort.engine.trainer import Trainer
from imapsort.engine.troubles import stoppages
from imapsort.errors import BusyError
from imapsort.files import locked
from imapsort.rules import health
from imapsort.rules.facts import DAY, WEEK
from imapsort.store.memos import Growth, Memo, Passes
from imapsort.store.state import LOCK_SECONDS, State

PRUNE_EVERY = 200  # messages


def note_growth(memo: Memo[Growth], messages: int) -> None:
    memo.put(Growth(memo.get().since_pruning + messages))


def prune_if_due(state: State, now: float) -> None:
    if state.memos.growth.get().since_pruning >= PRUNE_EVERY:
        with state.transaction():
            if state.pruning.prune(list(filing.known_folders(state).values())):
                state.models.rebuild_by(now + DAY)
            state.log.prune()
            state.senders.prune()
            state.memos.growth.reset()


def is_rebuild_due(state: State, now: float) -> bool:
    return Trainer(state, now).is_rebuild_due() or filing.is_rebuild_due(state, now)


def rebuild_if_due(state: State, now: float, progress: Progress = silent) -> None:
    """Rebuilds the models that are due. It takes no lock on the account, so passes may go on."""
    if not is_rebuild_due(state, now):
        return
    trainer = Trainer(state, now, progress)
    with contextlib.suppress(BusyError), models_locked(state):  # if busy, it is still due next time
        if trainer.is_rebuild_due():
            trainer.rebuild()
        if filing.is_rebuild_due(state, now):
            filing.rebuild(state, now)


@contextlib.contextmanager
def models_locked(state: State) -> Iterator[None]:
    """Keeps erasing and rebuilding apart, or a rebuild would store again what was just erased.

    There is one for the whole file, since accounts share examples. Take an account's lock first.
    """
    path = state.account.database.resolve()
    lock = path.with_name(f"{path.name}.models.lock")
    with contextlib.nullcontext(True) if state.is_scratch else locked(lock, LOCK_SECONDS) as won:
        if not won:
            raise BusyError("Another imapsort is still building a model; try later.")
        yield


def note_success(
    state: State, problems: Sequence[str], hiccups: Sequence[str], now: float
) -> list[str]:
    """Notes a completed pass. Returns the troubles to warn of: each as it begins, then weekly.

    A hiccup, such as an unreadable folder, is a trouble only if the pass before had it too.
    """
    before, last = state.memos.passes.get(), state.row.health().last_success
    repeated = [each for each in hiccups if each in before.problems]
    troubles = dict.fromkeys([*stoppages(state), *problems, *repeated])
    warned_at = {
        each: time
        for each, time in before.warned_at.items()
        if each in troubles and now - time < WEEK
    }
    warnings = [each for each in troubles if each not in warned_at]
    passes = Passes(
        intervals=health.with_interval(before.intervals, last, now),
        problems=list(dict.fromkeys([*problems, *hiccups])),
        warned_at=warned_at | dict.fromkeys(warnings, now),
    )
    with state.transaction():
        state.row.update(last_success=now, last_error=None)
        state.memos.passes.put(passes)
        handover.note_gap(state.memos, round(abs(now - (last or now))))
    return warnings
