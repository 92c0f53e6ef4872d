"""Keeps the heap from staying as large as a model once made it, as glibc's would."""

import functools
import gc
from typing import Any

_M_ARENA_MAX = -8
_WORTH_COLLECTING = 3000  # objects that were made since the last collection, and not freed


def share_among_threads() -> None:
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)


def give_back_unused() -> None:
    # `launch` has made collections so rare that days of garbage would otherwise pile up.
    if gc.get_count()[0] >= _WORTH_COLLECTING:
        gc.collect()
    if glibc := _glibc():
        glibc.malloc_trim(0)


@functools.cache
def _glibc() -> Any:
    import ctypes
    import platform

    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
