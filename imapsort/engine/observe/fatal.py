"""A message on which two passes have died is not read again.

No such message is known. But one that crashed or stalled the reader would stop every later pass.
"""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping

from imapsort.errors import legible
from imapsort.rules.facts import WEEK
from imapsort.store.memos import FatalMail
from imapsort.store.reading_mark import MARK_BYTES
from imapsort.store.state import State

IDENTIFYING_BYTES = 4096  # the same for every copy, and for a download of the header alone
REMEMBERED = 50  # messages

Announce = Callable[[bytes | None], object]


def spared(state: State, folder: str, bodies: Mapping[int, bytes], now: float) -> set[int]:
    """The UIDs of the messages to leave alone. Call it before `announcing`."""
    known = before = state.memos.fatal_mail.get()
    for mark in [] if state.is_scratch else state.reading_mark.left_behind():
        if mark.hex() in known.died_once:
            known = known._replace(died_twice=[mark.hex(), *known.died_twice][:REMEMBERED])
        else:
            known = known._replace(died_once=[mark.hex(), *known.died_once][:REMEMBERED])
    found = set()
    for uid, raw in bodies.items() if known.died_twice else ():
        if (name := _mark_of(raw).hex()) in known.died_twice:
            found.add(uid)
            reports = {name: (now, _sentence(folder, raw)), **known.reports}
            known = known._replace(
                reports={k: reports[k] for k in known.died_twice if k in reports}
            )
    if known != before:
        with state.transaction():
            state.memos.fatal_mail.put(known)
    return found


@contextlib.contextmanager
def announcing(state: State) -> Iterator[Announce]:
    """Yields what to call with each message before it is read, and with None after the last."""
    if state.is_scratch:
        yield lambda _: None
        return
    with state.reading_mark.kept() as mark:
        yield lambda raw: mark(None if raw is None else _mark_of(raw))


def problems(known: FatalMail, now: float) -> list[str]:
    """Each message that is left alone is reported for a week."""
    return [sentence for time, sentence in known.reports.values() if now - time < WEEK]


def _mark_of(raw: bytes) -> bytes:
    import hashlib  # a pass with nothing new does without

    header = raw[:IDENTIFYING_BYTES].partition(b"\r\n\r\n")[0]
    return hashlib.blake2b(header, digest_size=MARK_BYTES).digest()


def _sentence(folder: str, raw: bytes) -> str:
    sender = re.search(rb"(?im)^from:(.{1,100})", raw)
    named = f" from {legible(sender[1].decode(errors='replace'))}" if sender else ""
    return (
        f"Two passes died while reading one message{named} in {folder}, so it is left alone. "
        "Move or delete it yourself, and please report this."
    )
