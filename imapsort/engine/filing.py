"""The one owner of an account's filing model: a snapshot, plus the changes since it was taken."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from imapsort.engine.rebuilds import CHANGES_PER_SNAPSHOT, REBUILD_AFTER, is_backlog, is_due
from imapsort.learn.classifiers import Recipe
from imapsort.mail.message import Message
from imapsort.parallel import on_two_cores
from imapsort.rules.decide import Filing
from imapsort.store.models import Purpose, Stored
from imapsort.store.state import State

if TYPE_CHECKING:
    from imapsort.learn.filing.filer import Filer

# Raise this when the filer's terms, measures or built-in weights change: it is then rebuilt.
_VERSION = 3


def known_folders(state: State) -> dict[str, str]:
    """The wire name of each folder in `file_into`, as of the last pass."""
    known = state.memos.folders.get().filing
    return {name: known[name] for name in state.account.folders.file_into if name in known}


def choose_folders(
    state: State, folders: Mapping[str, str], messages: Sequence[Message], now: float
) -> list[Filing | None]:
    """Each message's folder, where that is sure. `folders` has wire names, by config name."""
    if not folders or not messages:
        return [None] * len(messages)
    return [
        Filing(folders[choice.folder], choice.reason)
        if choice.sure and choice.folder in folders
        else None
        for choice in on_two_cores(_load(state, now).choose, messages)
    ]


def is_rebuild_due(state: State, now: float) -> bool:
    if not known_folders(state):
        return False
    stored = _stored(state)
    return stored is None or is_due(stored, now)


def rebuild(state: State, now: float) -> "Filer":
    from imapsort.learn.filing.filer import Filer

    revision = state.examples.revision()
    filer = Filer.build(state.examples.placed(_names(state))[0])
    snapshot = filer.dump()
    with state.transaction():
        state.models.put(Purpose.FILING, Stored(_recipe(state), revision, now), snapshot)
    return filer


def _load(state: State, now: float) -> "Filer":
    from imapsort.learn.filing.filer import Filer

    stored, revision, filer = _stored(state), state.examples.revision(), None
    changes = state.examples.count_since(stored.revision, shared=False) if stored else 0
    if stored and not (changes and is_backlog(changes, sum(state.examples.count().values()))):
        with contextlib.suppress(ValueError):  # a damaged one is built afresh, and stops nothing
            filer = Filer.restore(state.models.snapshot(Purpose.FILING))
    if not stored or not filer:
        return rebuild(state, now)
    if changes:
        filer.update(*state.examples.placed(_names(state), stored.revision))
    if changes >= CHANGES_PER_SNAPSHOT:
        snapshot, due = filer.dump(), stored.rebuild_at
        stored = stored._replace(
            revision=revision, rebuild_at=now + REBUILD_AFTER if due is None else due
        )
        with state.transaction():
            state.models.put(Purpose.FILING, stored, snapshot)
    return filer


def _stored(state: State) -> Stored | None:
    stored = state.models.get(Purpose.FILING)
    return stored if stored and stored.recipe == _recipe(state) else None


def _recipe(state: State) -> str:
    """The spam model's fingerprint changes with each refit, which also refits the kinds."""
    return f"filer {_VERSION} {Recipe().fingerprint} {sorted(known_folders(state))!a}"


def _names(state: State) -> dict[str, str]:
    return {wire_name: name for name, wire_name in known_folders(state).items()}
