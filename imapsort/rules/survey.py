"""What one look at the server found: the input of `interpret`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from imapsort.mail.message import Authenticity
from imapsort.rules.facts import Mark, Record
from imapsort.rules.folders import Layout, Role
from imapsort.rules.location import Location


class Cursor(NamedTuple):
    """How far a folder has been read."""

    role: Role
    uidvalidity: int
    next_uid: int
    size: int
    status: str | None  # None has the next pass open the folder
    # Messages that did not count when they were seen, and whether they may have been there before.
    revisit: Mapping[int, bool]
    filed_into: bool = False
    new_since: float | None = None  # while arrivals are left for a later pass

    def carries_on(self, uidvalidity: int, uidnext: int | None) -> bool:
        """Whether a folder has this one's UIDs. Exchange gives many the same UIDVALIDITY."""
        return uidvalidity == self.uidvalidity and self.next_uid <= (uidnext or self.next_uid)


class Clocks(NamedTuple):
    """How our clock stands to the server's, as far as arrival times have shown."""

    newest: float | None = None  # arrival time in INBOX
    longest_gap: float = 0  # between passes since mail last came: our clock may have jumped so far
    least_lead: float = -math.inf  # of our clock
    most_lead: float = math.inf
    doubted_at: float | None = None  # when arrival times last ran unlike any clock


class Download(NamedTuple):
    key: bytes
    excerpt: bytes
    sender: str
    authenticity: Authenticity
    recipients: tuple[str, ...]
    message_id: str
    stamp: float | None  # when its header says that it was delivered
    automatic: bool
    is_stub: bool
    reporters: tuple[str, ...]  # who may have written its Authentication-Results
    speaker: str


class Appearance(NamedTuple):
    """One copy of a message, in one folder."""

    role: Role
    location: Location
    arrived: float | None  # INTERNALDATE
    marks: frozenset[Mark] = frozenset()
    reread: bool = False  # it may have been there all along, so it shows no move
    not_junk_keyword: bool = False
    all_mail: bool = False  # Gmail's, where deleting may only archive
    undeleted: bool = False

    @property
    def untouched(self) -> bool:
        return Mark.READ not in self.marks and Mark.ANSWERED_OR_FLAGGED not in self.marks


class Sighting(NamedTuple):
    key: bytes
    appearance: Appearance
    download: Download | None  # None when only the flags of a known message were read again


@dataclass
class Survey:
    layout: Layout
    time: float
    before: dict[str, Cursor]
    rescan: bool
    cursors: dict[str, Cursor] = field(default_factory=dict)  # of the folders that were read
    replaced: set[str] = field(default_factory=set)  # the same name, with other UIDs
    sightings: list[Sighting] = field(default_factory=list)
    known: dict[bytes, Record] = field(default_factory=dict)  # of the messages that were seen
    copied_to_inbox: list[Record] = field(default_factory=list)  # lately, while Junk had its own
    # Of the copies in Junk that were looked for, whether each is still there.
    in_junk: dict[Location, bool] = field(default_factory=dict)
    new_since: float | None = None  # earlier arrival times are old mail's; None on the first pass
    clocks: Clocks = field(default_factory=Clocks)
    trash_stands_in: bool = False
    unreadable_arrivals: int = 0
    inbox_uidnext: int | None = None  # None unless INBOX was opened
    problems: list[str] = field(default_factory=list)

    @property
    def vanished(self) -> list[str]:
        listed = {folder.wire_name for folder in self.layout.roles}
        return [name for name in self.before if name not in listed]

    @property
    def departed(self) -> list[str]:
        """The folders that may live on under another name."""
        return [*self.vanished, *sorted(self.replaced)]

    @property
    def unfinished(self) -> bool:
        return any(cursor.new_since is not None for cursor in self.cursors.values())
