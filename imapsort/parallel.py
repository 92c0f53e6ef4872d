"""Sharing a long, pure computation with a second core."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")

WORTH_A_PROCESS = 120  # messages
SECONDS_FOR_A_PIECE = 20  # then the child is ended, and the parent does its share
_PIECES = 64  # so many that neither process waits long for the other at the end


def on_two_cores(
    work: Callable[[Sequence[T]], list[R]],
    items: Sequence[T],
    meanwhile: Callable[[], object] = lambda: None,
) -> list[R]:
    """The same as `work(items)`, which must give a result for each item and change nothing.

    Once a second process is at work, this one calls `meanwhile`, and then joins in.
    """
    if len(items) < WORTH_A_PROCESS or not _may_fork():
        return work(items)
    size = -(-len(items) // _PIECES)
    pieces = [items[start : start + size] for start in range(0, len(items), size)]
    done = {0: work(pieces[0])}  # first, so that what it imports and loads is not done twice
    with _pipe() as (tickets, issuer):
        issuer.write(bytes(range(1, len(pieces))))
        issuer.close()

        def take_turns(before_each: Callable[[], object]) -> dict[int, list[R]]:
            results = {}
            for (number,) in iter(lambda: os.read(tickets.fileno(), 1), b""):
                before_each()
                results[number] = work(pieces[number])
            return results

        with _in_a_child(lambda: take_turns(_restart_alarm), into=done):
            meanwhile()
            done |= take_turns(lambda: None)
    # What a child took and did not finish is done here.
    return [each for number, piece in enumerate(pieces) for each in done.get(number) or work(piece)]


def _may_fork() -> bool:
    """A child would wait for ever on any lock that another thread held, so there must be none.

    Only Linux can fork safely after the system's libraries have run.
    """
    is_alone = threading.active_count() == 1
    return is_alone and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


def _restart_alarm() -> None:
    signal.alarm(SECONDS_FOR_A_PIECE)


@contextlib.contextmanager
def _in_a_child(task: Callable[[], dict[int, R]], into: dict[int, R]) -> Iterator[None]:
    """The task runs beside the block. Nothing is added if it fails, or no process is to be had.

    The child's alarm ends it even if the parent is gone, and so bounds the parent's wait.
    """
    import pickle

    with _pipe() as (from_child, to_parent):
        child = _fork()
        if child == 0:
            try:
                for number in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
                    signal.signal(number, signal.SIG_DFL)
                _restart_alarm()
                from_child.close()
                to_parent.write(pickle.dumps(task()))
                to_parent.close()
            finally:
                os._exit(0)  # the parent's files and connections are not ours to close
        to_parent.close()
        try:
            yield
            with contextlib.suppress(EOFError, pickle.UnpicklingError):  # no answer, or half of one
                into |= pickle.loads(from_child.read())
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


@contextlib.contextmanager
def _pipe() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    reading, writing = os.pipe()
    with open(reading, "rb") as outlet, open(writing, "wb") as inlet:
        yield outlet, inlet


def _fork() -> int | None:
    """None where no process is to be had."""
    try:
        return os.fork()
    except OSError:
        return None
