"""Keeps an account connected, and makes a pass whenever IDLE or a timer wakes it."""

import contextlib
import functools
import gc
import math
import os
import select
import threading
import time
from collections.abc import Callable

from imapsort.config.settings import Account
from imapsort.engine import access, upkeep
from imapsort.engine.passes import PassReport, make_pass
from imapsort.errors import (
    CommandRefusedError,
    LoginRefusedError,
    NetworkError,
    StoppedError,
    ThrottledError,
)
from imapsort.imap import idle
from imapsort.imap.session import Session
from imapsort.learn.classifiers import Recipe
from imapsort.mail.reader import read
from imapsort.rules.folders import Folder, Layout
from imapsort.store.state import State, open_state
from imapsort.store.watch_mark import WatchMark

FIRST_RETRY = 1.0
RETRY_AFTER_OTHER_FAULTS = 30.0  # those that a new connection is unlikely to mend
LONGEST_RETRY = 300.0
STEADY_SECONDS = 5.0  # a connection that outlives a pass by this long was no failed retry
POLL_SECONDS = 15  # where the server has no IDLE
# Some servers never tell of mail that came just before IDLE began, and mail comes in bursts.
SECOND_LOOK = 2.0  # seconds

_warming_up = threading.Lock()


class _NoIdleError(Exception):
    """The server offers IDLE, and then refuses it."""


class _ConfigChangedError(Exception):
    pass


class Stop(threading.Event):
    """An event that can also be waited for beside sockets."""

    def __init__(self) -> None:
        super().__init__()
        self.descriptor, self._write_end = os.pipe()

    def set(self) -> None:
        super().set()
        os.write(self._write_end, b".")

    def sleep(self, seconds: float) -> None:
        """Unlike `wait`, it holds no lock that a signal handler's `set` would need."""
        select.select([self.descriptor], [], [], seconds)


class Watcher:
    def __init__(
        self,
        current: Callable[[], Account | None],
        stop: Stop,
        on_pass: Callable[[PassReport], None],
        on_failure: Callable[[Exception, float], None],
    ) -> None:
        """`current` gives the account as the config has it now, or None once it is removed."""
        self._current, self._stop = current, stop
        self._rebuilding: threading.Thread | None = None
        self._on_pass, self._on_failure = on_pass, on_failure
        self._failures = 0
        self._steady_from = math.inf

    def watch(self) -> None:
        """Returns when stopped, or when the account is no longer in the config."""
        with contextlib.ExitStack() as marks:
            # Each is taken once, and held while the connection comes and goes.
            self._reconnect(functools.cache(lambda mark: marks.enter_context(mark.held())))

    def _reconnect(self, hold: Callable[[WatchMark], None]) -> None:
        while not self._stop.is_set() and (account := self._current()):
            try:
                with _warming_up:
                    _warm_up(account.recipe)
                with (
                    open_state(account) as state,
                    access.noting_failure(state),
                    contextlib.suppress(_ConfigChangedError),
                ):
                    hold(state.watch_mark)
                    self._stay_connected(state)
            except StoppedError:
                return
            except Exception as error:  # whatever it was, this account must not go unwatched
                if time.monotonic() >= self._steady_from:
                    self._failures = 0
                pause = self._pause_after(error)
                self._failures, self._steady_from = self._failures + 1, math.inf
                self._on_failure(error, pause)
                self._wait(pause, account)
            gc.collect()  # a failure's traceback holds its connection in a reference cycle

    def _wait(self, seconds: float, account: Account) -> None:
        """A change to the config may be the cure, and ends the pause."""
        deadline = time.monotonic() + seconds
        while (
            account.has_settings_of(self._current()) and (left := deadline - time.monotonic()) > 0
        ):
            if self._stop.wait(min(left, 1)):
                return

    def _pause_after(self, error: Exception) -> float:
        if isinstance(error, ThrottledError):
            return max(error.seconds, FIRST_RETRY)
        first = FIRST_RETRY if isinstance(error, NetworkError) else RETRY_AFTER_OTHER_FAULTS
        return min(first * 2.0 ** min(self._failures, 10), LONGEST_RETRY)

    def _stay_connected(self, state: State) -> None:
        with contextlib.ExitStack() as sessions:
            session = sessions.enter_context(access.open_session(state, self._stop))
            layout = self._pass(state, session).layout
            if "IDLE" in session.capabilities:
                with contextlib.suppress(_NoIdleError):
                    self._idle(state, session, layout, sessions)
            while not self._stop.wait(min(POLL_SECONDS, state.account.check_every)):
                self._pass(state, session)

    def _idle(
        self, state: State, session: Session, layout: Layout, sessions: contextlib.ExitStack
    ) -> None:
        session.open(layout.inbox)
        inbox, junk = idle.Doorbell(session), self._junk_doorbell(state, layout.junk, sessions)
        renewed, renewals, was_woken = time.monotonic(), 0, True
        while True:
            report = self._pass(state, session)
            # Mail that came during the pass rings no bell.
            if session.open(layout.inbox).uidnext != report.inbox_uidnext or report.unfinished:
                continue
            _start(inbox)
            left = renewed + state.account.check_every - time.monotonic()
            left = min(left, SECOND_LOOK) if was_woken else left
            timer = time.monotonic() + left
            idle.wait([inbox, *junk], self._stop.descriptor, left)
            was_woken = time.monotonic() < timer
            inbox.end()
            if time.monotonic() - renewed >= state.account.check_every:
                renewed, renewals = time.monotonic(), renewals + 1
                for doorbell in junk:
                    doorbell.end()
                    _start(doorbell)
                # Ever more seldom (1, 2, 4, ...), since refused logins can lock an account.
                if not junk and renewals.bit_count() == 1:
                    junk = self._junk_doorbell(state, report.layout.junk, sessions)

    def _junk_doorbell(
        self, state: State, junk: Folder, sessions: contextlib.ExitStack
    ) -> list[idle.Doorbell]:
        """Empty where the server grants no second connection: the timer then covers Junk."""
        try:
            session = access.open_session(state, self._stop)
        except (NetworkError, LoginRefusedError):  # the same login has just worked
            access.clear_refusals(state)
            return []
        sessions.callback(session.abandon)
        session.open(junk)
        doorbell = idle.Doorbell(session)
        _start(doorbell)
        return [doorbell]

    def _pass(self, state: State, session: Session) -> PassReport:
        def check_config() -> None:
            if not state.account.has_settings_of(self._current()):
                raise _ConfigChangedError

        with state.locked():
            check_config()
            # And again, since the pass may find mail that came after a `block` or an `allow`.
            report = make_pass(state, session, may_rebuild=False, before_assessing=check_config)
        state.drop_cache()
        if report.rebuild_due and not (self._rebuilding and self._rebuilding.is_alive()):
            self._rebuilding = threading.Thread(
                target=self._rebuild, args=[state.account], daemon=True
            )
            self._rebuilding.start()
        # One that got work done has proved itself already.
        probation = 0 if report.arrivals or report.events else STEADY_SECONDS
        self._steady_from = min(self._steady_from, time.monotonic() + probation)
        self._on_pass(report)
        return report

    def _rebuild(self, account: Account) -> None:
        """Beside the passes, so that it is never in the way of a new message."""
        try:
            with open_state(account) as state:
                upkeep.rebuild_if_due(state, time.time())
        except Exception as error:
            self._on_failure(error, account.check_every)


@functools.cache
def _warm_up(recipe: Recipe) -> None:
    """A pass imports these only when it needs them, which would hold up the first spam."""
    from imapsort.learn.model import Model

    Model(recipe).classifier.score(
        read(b"From: a@b.example\r\nContent-Type: text/html\r\n\r\n.").message
    )


def _start(doorbell: idle.Doorbell) -> None:
    try:
        doorbell.start()
    except CommandRefusedError:
        raise _NoIdleError from None
