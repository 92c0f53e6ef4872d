import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from imapsort import parallel

ITEMS = range(2 * parallel.WORTH_A_PROCESS + 1)
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks only on Linux")


@pytest.fixture(autouse=True)
def _room_to_fork(monkeypatch):
    """Other tests leave idle threads behind, so only those that this one starts are counted."""
    before = set(threading.enumerate())
    monkeypatch.setattr(
        threading, "active_count", lambda: 1 + len({*threading.enumerate()} - before)
    )
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


def with_process(items):
    return [(item, os.getpid()) for item in items]


@pytest.fixture
def wait_for_child(monkeypatch):
    """Until it has exited, and without reaping it."""
    fork, children = os.fork, []
    monkeypatch.setattr(os, "fork", lambda: children.append(fork()) or children[-1])
    return lambda: os.waitid(os.P_PID, children[-1], os.WEXITED | os.WNOWAIT)


def test_a_child_works_while_the_parent_is_busy_and_the_order_is_kept(wait_for_child):
    results = parallel.on_two_cores(with_process, ITEMS, meanwhile=wait_for_child)

    items, processes = zip(*results, strict=True)
    assert (items, len(set(processes))) == (tuple(ITEMS), 2)


def test_no_child_is_left_when_the_parent_fails(wait_for_child):
    with pytest.raises(ZeroDivisionError):
        parallel.on_two_cores(with_process, ITEMS, meanwhile=lambda: 1 / 0)

    with pytest.raises(ChildProcessError):
        wait_for_child()


def test_the_parent_does_what_a_dying_child_had_taken(wait_for_child):
    parent = os.getpid()

    def work(items):
        if os.getpid() != parent:
            os.kill(os.getpid(), 9)
        return with_process(items)

    assert parallel.on_two_cores(work, ITEMS, meanwhile=wait_for_child) == with_process(ITEMS)


def test_the_parent_does_it_all_where_no_process_is_to_be_had(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)

    assert parallel.on_two_cores(with_process, ITEMS) == with_process(ITEMS)


def test_nothing_is_forked_beside_another_thread(monkeypatch):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("it forked"))

    with ThreadPoolExecutor(1) as other:
        from_the_other = other.submit(parallel.on_two_cores, with_process, ITEMS).result()
        from_this_one = parallel.on_two_cores(with_process, ITEMS)

    assert from_the_other == from_this_one == with_process(ITEMS)


def test_the_parent_does_not_wait_for_ever_on_a_child_that_hangs(monkeypatch, wait_for_child):
    monkeypatch.setattr(parallel, "SECONDS_FOR_A_PIECE", 1)
    parent = os.getpid()

    def work(items):
        if os.getpid() != parent:
            signal.pause()
        return with_process(items)

    assert parallel.on_two_cores(work, ITEMS, meanwhile=wait_for_child) == with_process(ITEMS)
