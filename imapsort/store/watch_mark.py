"""A file that tells whether an account is left to a `watch` that has since ended.

A `watch` writes to it, and keeps it locked. The lock dies with the process, however that ends.
"""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from imapsort.files import locked, open_private


class WatchMark(NamedTuple):
    path: Path

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Several may hold it at once."""
        with open(open_private(self.path), "wb", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            file.write(b"watched\n")
            yield

    def is_abandoned(self) -> bool:
        with self._abandoned() as abandoned:
            return abandoned

    def clear_if_abandoned(self) -> None:
        """After a pass that no `watch` made."""
        with self._abandoned() as abandoned:
            if abandoned:
                os.truncate(self.path, 0)

    def _abandoned(self) -> contextlib.AbstractContextManager[bool]:
        is_set = self.path.exists() and self.path.stat().st_size > 0
        return locked(self.path, 0) if is_set else contextlib.nullcontext(False)
