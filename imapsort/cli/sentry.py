"""The thread of `watch` that sees to `notify`, `heartbeat` and word of a stop."""

import math
import threading
import time
from collections.abc import Callable, Sequence

from imapsort.actions import alarms
from imapsort.cli import output
from imapsort.config.follower import Follower
from imapsort.config.settings import Account
from imapsort.errors import BusyError

ROUND_SECONDS = 60


class Sentry:
    def __init__(self, config: Follower, warn: Callable[[str], None]) -> None:
        self._config, self._warn = config, warn
        self._failures: dict[str, str | None] = {}  # of each account's last try
        self._news = threading.Event()
        self._next_beat = -math.inf
        self._warned: list[str] = []

    def passed(self, name: str) -> None:
        if self._failures.get(name, "no pass yet"):
            self._failures[name] = None
            self._news.set()

    def failed(self, name: str, error: Exception) -> None:
        is_elsewhere = isinstance(error, BusyError)  # another process is sorting it
        self._failures[name] = None if is_elsewhere else output.sentence(error)
        self._news.set()

    def keep_watch(self, stop: threading.Event) -> None:
        """Makes a round each minute, and whenever an account fails or recovers."""
        while True:
            until_beat = self._next_beat - time.monotonic()
            self._news.wait(until_beat if until_beat > 0 else ROUND_SECONDS)
            self._news.clear()
            if stop.is_set():
                return
            try:
                self._round(self._config.all_accounts())
            except Exception as error:  # whatever it was, the next round must be made
                self._say([output.sentence(error)])

    def _round(self, accounts: Sequence[Account]) -> None:
        if not alarms.are_wanted(accounts):
            return
        tried, watched = dict(self._failures), self._config.accounts()
        halts = alarms.halts_of(accounts, {name: it for name, it in tried.items() if it})
        problems = list(alarms.tell(accounts, halts))
        # A `watch` that never gets as far as a pass must not beat for the one before it.
        if not halts and tried.keys() >= watched.keys() and time.monotonic() >= self._next_beat:
            problems += alarms.beat(accounts[0])
            self._next_beat = time.monotonic() + ROUND_SECONDS
        self._say(problems)

    def _say(self, problems: list[str]) -> None:
        """Only those that the round before did not have."""
        for problem in problems:
            if problem not in self._warned:
                self._warn(problem)
        self._warned = problems
