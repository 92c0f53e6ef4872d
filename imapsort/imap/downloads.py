"""Fetches messages from the open folder. No flag changes."""

from collections.abc import Collection, Iterator, Sequence

from imapsort.errors import FetchBrokeError, NetworkError, ThrottledError
from imapsort.imap import replies, wire
from imapsort.imap.channel import Channel, by_halves
from imapsort.imap.stream import TooLargeError
from imapsort.imap.transport import Command, GoodbyeError

_USUAL_MESSAGE_BYTES = 10_000
_USUAL_PEEK_BYTES = 250
_MAX_PEEK_BYTES = 8192
_SENDING = "send messages"


def downloads(
    channel: Channel, batches: Sequence[Sequence[int]], size: int
) -> Iterator[tuple[Sequence[int], dict[int, bytes]]]:
    """One command at a time: servers interleave two, and a break would blame the wrong message."""
    channel.expect_bytes(sum(map(len, batches)) * min(size, _USUAL_MESSAGE_BYTES))
    started = (_Download(channel, batch, size) for batch in batches)
    download = next(started, None)
    while download:
        batch, bodies = download.uids, download.finish()
        download = next(started, None)
        yield batch, bodies


def peek(channel: Channel, uids: Sequence[int], fields: str) -> dict[int, bytes]:
    channel.expect_bytes(len(uids) * _USUAL_PEEK_BYTES)
    found: dict[int, bytes] = {}
    for batch in channel.batches(uids):
        with channel.doing("send headers"):
            command = _request(channel, batch, f"[HEADER.FIELDS ({fields})]", _MAX_PEEK_BYTES)
            channel.transport.finish()
        found |= _bodies(command, batch)
        if channel.refusal_of(command, "send headers") and not found:
            break
    return found


class _Download:
    """Of one batch. It is under way as soon as it is made."""

    def __init__(self, channel: Channel, uids: Sequence[int], size: int) -> None:
        self.uids = uids
        self._channel, self._size = channel, size
        self._bodies: dict[int, bytes] = {}
        self._under_way = self._request(uids) if uids else None

    def finish(self) -> dict[int, bytes]:
        if self.uids:
            by_halves(self.uids, self._fetch)
        return self._bodies

    def _request(self, uids: Sequence[int]) -> Command:
        with self._channel.doing(_SENDING, stoppable=False):
            return _request(self._channel, uids, f"[]<0.{self._size}>", self._size)

    def _fetch(self, uids: Sequence[int]) -> tuple[Collection[int], bool]:
        command, self._under_way = self._under_way or self._request(uids), None
        try:
            with self._channel.doing(_SENDING):
                self._channel.transport.finish()
        except ThrottledError:
            raise
        except NetworkError as error:
            came, cause = _bodies(command, uids), error.__context__
            due = min((uid for uid in uids if uid not in came), default=uids[-1])
            # Dovecot hangs up on a message that it cannot read.
            unreadable = isinstance(cause, GoodbyeError) and "FETCH" in str(cause)
            blamed = unreadable or isinstance(cause, TooLargeError)
            raise FetchBrokeError(str(error), due, blamed) from None
        came = _bodies(command, uids)
        self._bodies |= came
        return came, self._channel.refusal_of(command, _SENDING) is not None


def _request(channel: Channel, uids: Sequence[int], section: str, size: int) -> Command:
    text = f"UID FETCH {wire.uid_set(uids)} (UID BODY.PEEK{section})"
    command = channel.transport.queue(text, "FETCH")
    channel.transport.flush(size, len(uids))
    return command


def _bodies(command: Command, uids: Sequence[int]) -> dict[int, bytes]:
    came = replies.bodies(command.untagged.get("FETCH", []))
    return {uid: came[uid] for uid in uids if uid in came}
