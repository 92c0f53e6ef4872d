"""Private files, and locks that die with the process."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path


def open_private(path: Path) -> int:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o600)


def write_private(path: Path, data: bytes) -> None:
    """Replace the file whole or not at all. A symbolic link keeps pointing at it."""
    import tempfile

    path = path.resolve()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        with open(open_private(draft), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextlib.contextmanager
def locked(path: Path, patience: float) -> Iterator[bool]:
    """Yields whether the lock was won within `patience` seconds."""
    descriptor = open_private(path)
    try:
        deadline = time.monotonic() + patience
        while not (won := _try_lock(descriptor)) and time.monotonic() < deadline:
            time.sleep(0.02)
        yield won
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
