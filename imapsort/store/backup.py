"""A copy of the state file, taken while other processes may be writing to it."""

import contextlib
import os
import sqlite3
import tempfile
from pathlib import Path

from imapsort.errors import StateError, UsageError
from imapsort.files import open_private
from imapsort.store import database, schema

_APPLICATION_ID = slice(68, 72)  # in the header of an SQLite file


def back_up(path: Path, target: Path, *, replace: bool) -> None:
    """Writes a private copy in the file's own format, whole or not at all.

    With `replace`, it may take the place of an earlier backup, and of nothing else.
    """
    if not path.exists():
        raise StateError(f"There is no state file at {path} yet, and so nothing to back up.")
    _check_target(path, target, replace=replace)
    place = target.resolve()
    with tempfile.TemporaryDirectory(dir=place.parent, prefix=".imapsort-") as scratch:
        draft = Path(scratch, "backup")
        os.close(open_private(draft))
        try:
            _copy(path, draft)
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
                raise StateError(f"There is no room for {target}; free some space.") from None
            raise database.explained(error, path) from None
        draft.replace(place)


def _check_target(path: Path, target: Path, *, replace: bool) -> None:
    place, live = target.resolve(), path.resolve()
    if place in (live, *(Path(f"{live}-{end}") for end in ("wal", "shm", "journal"))):
        raise UsageError(f"{target} is the state file itself, or part of it; name another file.")
    if place.is_dir():
        raise UsageError(f"{target} is a folder; name a file, such as {target / 'imapsort.bak'}.")
    if not os.access(place.parent, os.W_OK) or not place.parent.is_dir():
        raise UsageError(f"There is no writable folder {place.parent}; name a file in one.")
    if not place.exists():
        return
    if not _is_backup(place):
        raise UsageError(f"{target} exists, and is in use or no backup; name another file.")
    if not replace:
        raise UsageError(f"{target} exists; name another file, or add --force to replace it.")


def _is_backup(path: Path) -> bool:
    """Whether it is empty, or a state file that nothing has open."""
    if not path.is_file() or Path(f"{path}-wal").exists():
        return False
    with path.open("rb") as file:
        header = file.read(_APPLICATION_ID.stop)
    return not header or int.from_bytes(header[_APPLICATION_ID]) == schema.APPLICATION_ID


def _copy(path: Path, draft: Path) -> None:
    with (
        contextlib.closing(sqlite3.connect(path, timeout=database.BUSY_SECONDS)) as original,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)  # in one step, and so of one moment
        database.check_integrity(copy, path)  # or a damaged copy might replace a sound one
