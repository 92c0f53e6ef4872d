"""What one look at the server found: the input of `interpret`."""

import math
from collections.abc import Mapping, Sequence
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
    status: str | None  # as the server gave it; None makes the next pass open the folder
    # By UID, mail to look at again, as it was unreadable or marked deleted. True if it is `reread`.
    revisit: Mapping[int, bool]
    filed_into: bool = False  # `file_into` named it
    new_since: float | None = None  # while arrivals are left for a later pass

    def carries_on(self, uidvalidity: int, uidnext: int | None) -> bool:
        """Whether a folder continues this cursor's UIDs."""
        # UIDVALIDITY alone cannot tell, since Exchange gives many folders the same.
        return uidvalidity == self.uidvalidity and self.next_uid <= (uidnext or self.next_uid)


class Clocks(NamedTuple):
    """How our clock stands to the server's, as far as arrival times have shown.

    The lead is how far ours is ahead. It is known only to lie between two bounds.
    """

    newest: float | None = None  # the latest arrival time in INBOX
    longest_gap: float = 0  # between passes since mail last came; it may be a jump of our clock
    least_lead: float = -math.inf
    most_lead: float = math.inf
    doubted_at: float | None = None  # when arrival times last advanced faster than a clock can


class Download(NamedTuple):
    """What is kept of a message that was downloaded and read."""

    key: bytes
    excerpt: bytes
    sender: str
    authenticity: Authenticity
    recipients: tuple[str, ...]
    message_id: str
    stamp: float | None  # when its header says that it was delivered
    automatic: bool  # a program sent it, as with an out-of-office reply
    is_stub: bool  # Exchange's stand-in for an appointment, contact or task
    reporters: tuple[str, ...]  # who may have written its Authentication-Results
    speaker: str
    name: str  # the sender's


class Appearance(NamedTuple):
    """One copy of a message, in one folder."""

    role: Role
    location: Location
    arrived: float | None  # INTERNALDATE
    marks: frozenset[Mark] = frozenset()
    reread: bool = False  # it may have been there all along, so it shows no move
    not_junk_keyword: bool = False
    all_mail: bool = False  # Gmail's, where deleting may only archive
    undeleted: bool = False  # in INBOX, and seen on a second look after being marked deleted

    @property
    def untouched(self) -> bool:
        return Mark.READ not in self.marks and Mark.ANSWERED_OR_FLAGGED not in self.marks


class Sighting(NamedTuple):
    """An appearance of a message whose key is known."""

    key: bytes
    appearance: Appearance
    download: Download | None  # None when only the flags of a known message were read again


class Survey(NamedTuple):
    layout: Layout
    time: float
    rescan: bool  # every folder was read from the start
    before: Mapping[str, Cursor]  # as the last pass left them, by wire name
    cursors: Mapping[str, Cursor]  # of the folders that were read
    replaced: frozenset[str]  # folders with a known name and other UIDs
    sightings: Sequence[Sighting]
    known: Mapping[bytes, Record]  # what the ledger has of the messages that were seen
    copied_to_inbox: Sequence[Record]  # lately, while a copy stayed in Junk
    in_junk: Mapping[Location, bool]  # whether each copy that was looked for is still there
    new_since: float | None  # mail that arrived earlier is old; None on the first pass
    clocks: Clocks
    trash_stands_in: bool  # read mail in Trash is learned, for want of other good mail
    unreadable_arrivals: int
    inbox_uidnext: int | None  # None unless INBOX was opened
    problems: Sequence[str]

    @property
    def vanished(self) -> list[str]:
        return vanished(self.before, self.layout)

    @property
    def unfinished(self) -> bool:
        """Whether arrivals were left for a later pass."""
        return any(cursor.new_since is not None for cursor in self.cursors.values())


def vanished(before: Mapping[str, Cursor], layout: Layout) -> list[str]:
    """The folders that have a cursor, and that the server no longer lists."""
    listed = {folder.wire_name for folder in layout.roles}
    return [name for name in before if name not in listed]
