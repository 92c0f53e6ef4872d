"""What all commands share: the connection, what the server offers, and failures as sentences."""

import contextlib
import functools
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from imapsort.config.settings import Account
from imapsort.errors import CommandRefusedError, StoppedError
from imapsort.imap.failures import LIBRARY_ERRORS, explain
from imapsort.imap.transport import Command, Transport

if TYPE_CHECKING:
    from imapsort.imap.client import Client

UIDS_PER_COMMAND = 500
# On a nearer server, or for less, compression costs more time than it saves.
FAR_SECONDS = 0.015
WORTH_COMPRESSING = 200_000
# So many refusals, with nothing given, are about the command and not about some messages.
_HOPELESS = 64


class Channel:
    def __init__(self, transport: Transport, account: Account, stop: threading.Event) -> None:
        self.transport = transport
        self.account = account
        self.capabilities: frozenset[str] = frozenset()  # empty until the login
        self.batch_size = UIDS_PER_COMMAND
        self.stop = stop
        self._tried_compression = False

    @functools.cached_property
    def client(self) -> "Client":
        from imapsort.imap.client import Client

        return Client(self.transport, self.account.timeout)

    def learn_capabilities(self) -> None:
        with self.doing("list its capabilities"):
            self.transport.learn_capabilities()
        self.capabilities = self.transport.offered
        for capability in self.capabilities:
            name, _, limit = capability.partition("=")
            if name == "MESSAGELIMIT" and limit.isdecimal():  # RFC 9738
                self.batch_size = max(min(self.batch_size, int(limit[:10])), 1)

    def do_without(self, capability: str) -> None:
        """For what the server offers and then refuses."""
        self.capabilities -= {capability}

    @contextlib.contextmanager
    def doing(self, what: str, *, stoppable: bool = True, cure: str = "") -> Iterator[None]:
        if stoppable and self.stop.is_set():
            raise StoppedError
        try:
            yield
        except LIBRARY_ERRORS as error:
            raise explain(error, self.account, what, cure=cure) from None

    @contextlib.contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """For a command that we can do without. Throttling and a lost connection still raise."""
        with contextlib.suppress(CommandRefusedError), self.doing(what):
            yield

    def batches(self, uids: Sequence[int], most: int = UIDS_PER_COMMAND) -> list[Sequence[int]]:
        size = min(most, self.batch_size)
        return [uids[start : start + size] for start in range(0, len(uids), size)]

    def expect_bytes(self, size: int) -> None:
        """Starts compression if about so many bytes are worth it."""
        worth_it = size >= WORTH_COMPRESSING and self.transport.round_trip >= FAR_SECONDS
        if worth_it and "COMPRESS=DEFLATE" in self.capabilities and not self._tried_compression:
            self._tried_compression = True
            with self.trying("compress"):
                self.transport.ask("COMPRESS DEFLATE")
                self.transport.stream.compress()

    def refusal_of(self, fetch: Command, what: str) -> CommandRefusedError | None:
        # A message that has just vanished fails the command, though the others were sent.
        if not fetch.refusal or "[EXPUNGEISSUED]" in str(fetch.refusal).upper():
            return None
        error = explain(fetch.refusal, self.account, what)
        if isinstance(error, CommandRefusedError):
            return error
        raise error


def by_halves(
    wanted: Sequence[int], fetch: Callable[[Sequence[int]], tuple[Collection[int], bool]]
) -> list[int]:
    """Fetches around the messages that make a FETCH fail, and returns those.

    `fetch` tells which of the messages came, and whether the command was refused.
    """
    parts, failed = deque([wanted]), list[int]()
    refusals, any_answer = 0, False
    while parts and (any_answer or refusals < _HOPELESS):
        part = parts.popleft()
        came, refused = fetch(part)
        any_answer = any_answer or bool(came) or not refused
        if refused:
            refusals += 1
            rest = [each for each in part if each not in came]
            if len(part) == 1:
                failed += rest
            else:
                # The newest goes alone the first time, so that no crowd of bad mail can hide it.
                middle = len(rest) - 1 if refusals == 1 else len(rest) // 2
                parts.extend(half for half in (rest[:middle], rest[middle:]) if half)
    return failed + [each for part in parts for each in part]
