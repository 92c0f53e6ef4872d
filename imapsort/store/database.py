"""Opening the SQLite file safely, and saying what is wrong with it."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from imapsort.errors import StateError
from imapsort.files import locked, open_private
from imapsort.store import schema

BUSY_SECONDS = 60
OLDEST_SQLITE = (3, 32, 0)  # for iif()

UnexplainedError = sqlite3.Error  # which `connect` turns into a StateError


@contextlib.contextmanager
def connect(path: Path, *, scratch: bool) -> Iterator[sqlite3.Connection]:
    """With `scratch`, the connection is to a throwaway copy, and the file is not touched."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StateError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and imapsort needs 3.32 or later; "
            "use a newer build of Python."
        )
    try:
        with contextlib.closing(_open_copy(path) if scratch else _open(path)) as connection:
            yield connection
    except sqlite3.Error as error:
        if isinstance(error, sqlite3.ProgrammingError):
            raise
        raise explained(error, path) from None


@contextlib.contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.commit()
    except BaseException:
        connection.rollback()
        raise


def check_integrity(connection: sqlite3.Connection, path: Path) -> None:
    """Reads the whole file."""
    (result,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if result != "ok":
        raise damaged(path, result.splitlines()[-1])


def unwritable(path: Path, cause: str | None) -> StateError:
    return StateError(
        f"Cannot write the state file {path} ({cause}); make it and its folder writable, "
        "check for free space, or set `database` to another place."
    )


def damaged(path: Path, cause: str) -> StateError:
    return StateError(
        f"The state file {path} is damaged ({cause}); restore it from a backup, or move it away "
        "and imapsort learns afresh from your folders."
    )


def _open(path: Path) -> sqlite3.Connection:
    try:
        # Closing any descriptor of a file drops SQLite's locks on it, so open only a new one.
        if not path.exists():
            with _setting_up(path):
                if not path.exists():
                    os.close(open_private(path))
        connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(connection.close)
            if _version(connection, path) < schema.FORMAT_VERSION:
                with _setting_up(path):
                    path.chmod(0o600)
                    _migrate(connection, path)
            _configure(connection)
            on_failure.pop_all()
    except OSError as error:
        raise unwritable(path, error.strerror) from None
    return connection


def _open_copy(path: Path) -> sqlite3.Connection:
    copy = sqlite3.connect("", isolation_level=None)
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(copy.close)
        if path.exists():
            with contextlib.closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as original:
                if _version(original, path):
                    original.backup(copy)
        _migrate(copy, path)
        _configure(copy)
        on_failure.pop_all()
    return copy


def _setting_up(path: Path) -> contextlib.AbstractContextManager[bool]:
    return locked(path.with_name(f"{path.name}.lock"), BUSY_SECONDS)


def _version(connection: sqlite3.Connection, path: Path) -> int:
    owner, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and owner != schema.APPLICATION_ID:
        raise StateError(f"{path} belongs to another program; set `database` to a new file.")
    if version > schema.FORMAT_VERSION:
        raise StateError(
            f"The state file {path} has the newer format {version}, and this imapsort knows only "
            f"{schema.FORMAT_VERSION}; upgrade imapsort, or restore an older backup of the file."
        )
    return int(version)


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    version = _version(connection, path)
    if version == 0:
        connection.executescript(
            "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL"
        )
    if version < schema.FORMAT_VERSION:
        connection.execute("PRAGMA secure_delete = ON")  # of what older versions should not keep
        with transaction(connection):
            schema.migrate(connection, version)


def _configure(connection: sqlite3.Connection) -> None:
    # FULL: the intent to move must be on the disk before the server is touched.
    connection.executescript(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        "PRAGMA journal_size_limit = 4000000; PRAGMA cache_size = -1000"
    )


def explained(error: sqlite3.Error, path: Path) -> StateError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_FULL"):
        return StateError(f"The disk that holds {path} is full; free some space and run again.")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return StateError(f"Another program keeps {path} locked; close it and run again.")
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_PERM")):
        return unwritable(path, str(error))
    # Nothing that we store is too big, but older SQLite believes a garbled length.
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_TOOBIG")):
        return damaged(path, str(error))
    return StateError(
        f"SQLite {sqlite3.sqlite_version} could not use {path} ({error}); leave the file as it "
        "is, and please report this."
    )
