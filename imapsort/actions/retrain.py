"""Building the models afresh."""

import time

from imapsort.engine import filing
from imapsort.engine.access import open_session
from imapsort.engine.passes import catch_up
from imapsort.engine.progress import Progress
from imapsort.engine.trainer import Trainer
from imapsort.engine.upkeep import models_locked
from imapsort.errors import DamagedError
from imapsort.store.models import Purpose
from imapsort.store.state import State


def retrain(state: State, progress: Progress, *, rescan: bool) -> int:
    """Returns how many excerpts were damaged. Passes go on meanwhile, except during a rescan."""
    state.check_integrity()
    trainer = Trainer(state, time.time(), progress)
    if rescan:
        with state.locked(), open_session(state) as session:
            try:
                trainer.check_stored()
            except DamagedError:  # the damage that the user came to mend
                state.models.drop(Purpose.SPAM)
            catch_up(state, session, trainer, progress, rescan=True)
    damaged = 0
    with models_locked(state):
        try:
            trainer.rebuild()
        except DamagedError:
            with state.transaction():
                damaged = state.ledger.drop_damaged_excerpts()
            trainer.rebuild()
        if filing.known_folders(state):
            filing.rebuild(state, trainer.now)
    if state.memos.brake.get().regulars:
        with state.locked():
            state.memos.brake.reset()  # what the former model made of them
    return damaged
