"""IDLE as a doorbell (RFC 2177): it says that something happened, and a pass finds out what.

IMAPClient's own IDLE misses news that comes before or with the server's "+", and spins on a
closed connection.
"""

import selectors
import time
from collections.abc import Sequence

from imapsort.imap.session import Session

_TAG = b"idle"


class Doorbell:
    """Listens to the session's open folder, from `start` until `end`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._transport = session.client.transport
        self._rang = False

    def fileno(self) -> int:
        return int(self._transport.sock.fileno())

    def start(self) -> None:
        with self._session.doing("IDLE"):
            self._transport.send(_TAG + b" IDLE\r\n")
            while not self._hear().startswith(b"+"):
                pass

    def end(self) -> None:
        """Also proves that the server is still there."""
        with self._session.doing("end IDLE"):
            self._transport.send(b"DONE\r\n")
            while not self._hear().startswith(_TAG + b" "):
                pass

    def rang(self) -> bool:
        """Whether there has been news since the last call. Never waits for any."""
        with self._session.doing("IDLE"):
            while not self._rang and self._transport.has_input():
                if self._hear().startswith(_TAG + b" "):
                    raise self._transport.abort("the server ended IDLE")
        rang, self._rang = self._rang, False
        return rang

    def _hear(self) -> bytes:
        line = self._transport.readline().rstrip()
        words = line.upper().split()
        if words[:2] == [b"*", b"BYE"]:
            raise self._transport.abort(line.decode(errors="replace"))
        if line.startswith(_TAG + b" ") and words[1:2] != [b"OK"]:
            raise self._transport.error(line.decode(errors="replace"))
        self._rang |= words[2:3] in ([b"EXISTS"], [b"FETCH"])
        return line


def wait(doorbells: Sequence[Doorbell], interrupt: int, seconds: float) -> None:
    """Until a doorbell rings, the descriptor `interrupt` is readable, or time is up."""
    deadline = time.monotonic() + seconds
    with selectors.DefaultSelector() as selector:
        for source in (*map(Doorbell.fileno, doorbells), interrupt):
            selector.register(source, selectors.EVENT_READ)
        while True:
            rung = [doorbell.rang() for doorbell in doorbells]
            if any(rung):
                return
            ready = selector.select(deadline - time.monotonic())
            if not ready or any(key.fd == interrupt for key, _ in ready):
                return
