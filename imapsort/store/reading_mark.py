"""Which message an account's pass is reading, in a small file that outlives a crash or a kill."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from imapsort.files import open_private

MARK_BYTES = 8
_NO_MARK = bytes(MARK_BYTES)


class ReadingMark:
    """For the holder of the account's lock. A mark costs one write, which is never flushed."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def left_behind(self) -> list[bytes]:
        """The marks of a pass that died while reading."""
        try:
            held = self._path.read_bytes()
        except FileNotFoundError:
            return []
        marks = (held[:MARK_BYTES], held[MARK_BYTES:])
        return [mark for mark in marks if mark not in (b"", _NO_MARK)]

    @contextlib.contextmanager
    def kept(self) -> Iterator[Callable[[bytes | None], object]]:
        """Yields what sets the mark, or with None clears it. A forked child has a mark of its own.

        The file stays if the block is cut short.
        """
        owner, file = os.getpid(), open_private(self._path)
        try:
            os.ftruncate(file, 0)
            yield lambda mark: os.pwrite(
                file, mark or _NO_MARK, 0 if os.getpid() == owner else MARK_BYTES
            )
            self._path.unlink()
        finally:
            os.close(file)
