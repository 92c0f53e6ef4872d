"""What the server says of a folder and of its messages, as values.

Patterns are compiled on first use, since a pass with nothing new needs none of them.
"""

import datetime
import functools
import itertools
import re
from typing import NamedTuple

from imapsort.imap.wire import Reply, lines

_JUNK = frozenset({"$junk", "junk", "$phishing"})
_NOT_JUNK = frozenset({"$notjunk", "notjunk", "nonjunk"})
_ROW_ITEM = (
    r"(?i)[(\s](?:UID\s+(\d{1,10})\b"
    r"|(FLAGS)\s*(?:\(([^)]*+)|NIL)"
    r'|INTERNALDATE\s*"([^"]*+)'
    r'|X-GM-LABELS\s*\(((?:"(?:\\.|[^"\\])*+"?|[^")])*+))'
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()


class Opened(NamedTuple):
    """What the server says of a folder as it is opened."""

    uidvalidity: int
    uidnext: int | None
    size: int


class Row(NamedTuple):
    """One message in a folder's listing."""

    uid: int
    arrived: float | None  # None where the server gives no usable INTERNALDATE
    flags: frozenset[str]  # lower case
    gmail_labels: frozenset[str] = frozenset()

    @property
    def deleted(self) -> bool:
        return "\\deleted" in self.flags

    @property
    def read(self) -> bool:
        return "\\seen" in self.flags

    @property
    def flagged(self) -> bool:
        return "\\flagged" in self.flags

    @property
    def answered_or_flagged(self) -> bool:
        return "\\answered" in self.flags or self.flagged

    @property
    def junk_keyword(self) -> bool:
        """Keywords that contradict each other mean neither (RFC 9051, 2.3.2)."""
        return bool(self.flags & _JUNK) and not self.flags & _NOT_JUNK

    @property
    def not_junk_keyword(self) -> bool:
        """Thunderbird's NonJunk does not count: its own filter sets that on whatever it passes."""
        return "$notjunk" in self.flags and "$junk" not in self.flags


def searched(reply: Reply) -> list[range]:
    """What SEARCH or ESEARCH found. A range may be far too long to spell out."""
    found = []
    for line in lines(reply):
        numbers = re.sub(r"(?i)\([^()]*\)|\b(?:MIN|MAX|COUNT|MODSEQ)\s+\d+", "", line)
        for first, last in re.findall(r"\b(\d{1,10})(?::(\d{1,10}))?\b", numbers):
            low, high = sorted([int(first), int(last or first)])
            found.append(range(low, high + 1))
    return found


def bodies(reply: Reply) -> dict[int, bytes]:
    """By UID. A body that is NIL or "" is left out."""
    found, find_uid = {}, re.compile(rb"(?i)[(\s]UID\s+(\d{1,10})\b").search
    for item, after in itertools.pairwise(reply):
        if isinstance(item, tuple) and isinstance(after, bytes):
            uid = find_uid(item[0] + b" " + after)
            if uid and item[1]:
                found[int(uid[1])] = item[1]
    return found


def rows(reply: Reply) -> list[tuple[int, Row]]:
    """Each row after its position in the folder.

    A server may spread a message over several responses, and mix in news of changed flags, which
    IMAPClient's parser takes for answers. It is also several times slower.
    """
    found: dict[int, tuple[int, Row]] = {}
    find_items = re.compile(_ROW_ITEM).findall
    for line in lines(reply):
        uid = flags = date = labels = None
        for its_uid, has_flags, its_flags, its_date, its_labels in find_items(line):
            if its_uid:
                uid = int(its_uid)
            elif has_flags:
                flags = _words(its_flags)
            elif its_date:
                date = _timestamp(its_date)
            elif its_labels:
                labels = _words(its_labels.replace('"', "").replace("\\\\", "\\"))
        if not uid:
            continue
        if uid in found:
            earlier = found[uid][1]
            date = earlier.arrived if date is None else date
            flags = earlier.flags if flags is None else flags
            labels = labels or earlier.gmail_labels
        position = line[:11].partition(" ")[0]
        row = Row(uid, date, flags or frozenset(), labels or frozenset())
        found[uid] = int(position) if position.isdecimal() else 0, row
    return list(found.values())


def _timestamp(internaldate: str) -> float | None:
    """None also for the first day of 1970, which is how servers say that they do not know."""
    try:
        day, clock, zone = internaldate.split()
        hours, minutes, seconds = clock.split(":")
        moment = _midnight(day, zone) + int(hours) * 3600 + int(minutes) * 60 + int(seconds)
    except (ValueError, OverflowError):
        moment = _odd_timestamp(internaldate)
    return moment if 86400 < moment < 2**37 else None


@functools.lru_cache(maxsize=256)
def _midnight(day: str, zone: str) -> float:
    date, month, year = day.lower().split("-")
    if len(year) != 4:
        raise ValueError
    hours, minutes = divmod(abs(int(zone)), 100)
    ahead = datetime.timedelta(hours=hours, minutes=minutes) * (-1 if "-" in zone else 1)
    start = datetime.datetime(int(year), _MONTHS.index(month) + 1, int(date))
    return start.replace(tzinfo=datetime.timezone(ahead)).timestamp()


def _odd_timestamp(text: str) -> float:
    """For dates in the style of a mail header. Several times slower."""
    from imapclient.datetime_util import parse_to_datetime

    try:
        return float(parse_to_datetime(text[:100].encode(), normalise=False).timestamp())
    except (ValueError, OverflowError, IndexError):
        return 0.0


@functools.lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())
