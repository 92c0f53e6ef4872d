"""Arrivals, intents to move, and the recovery of a move that was cut."""

import enum
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from imapsort.rules.folders import Role
from imapsort.rules.location import Location
from imapsort.rules.survey import Appearance, Survey


class Action(enum.StrEnum):
    """What a row of the log records. The first six are moves."""

    MOVED = "moved"  # to Junk
    SET_ASIDE = "set aside"
    FILED = "filed"
    RESCUED = "rescued"  # from the provider's filter, by the `rescue` key
    UNDONE = "undone"
    JUNKED = "junked"  # by the `junk` command
    WOULD_MOVE = "would have moved"  # in shadow mode
    WOULD_SET_ASIDE = "would have set aside"
    WOULD_FILE = "would have filed"
    WOULD_RESCUE = "would have rescued"
    WARNED = "warned"  # of a possible impostor that stayed in INBOX
    STAYED = "stayed"  # in INBOX, where someone has looked for it
    LEARNED = "learned"
    FORGOT = "forgot"

    @property
    def is_asked(self) -> bool:
        """Whether it is a move that the user asked for by a command."""
        return self in (Action.UNDONE, Action.JUNKED)

    @property
    def shadowed(self) -> "Action":
        return Action(f"would have {self}")

    @property
    def meant(self) -> "Action":
        """The same outside shadow mode."""
        return Action(self.removeprefix("would have "))


class Arrival(NamedTuple):
    """New mail that has not been assessed yet."""

    key: bytes
    location: Location
    not_junk_keyword: bool = False
    has_kept_copy: bool = False


class Intent(NamedTuple):
    """A move that is on the disk before the server hears of it."""

    key: bytes
    source: Location
    folder: str
    action: Action
    reason: str
    score: float | None = None
    resumed: bool = False  # a later pass found it, so the server may have acted on it
    copy: Location | None = None  # one seen since, perhaps made by this move
    marked_read: bool = False  # by us, so that flag says nothing of the user


def resumed(intents: Sequence[Intent], survey: Survey) -> list[Intent]:
    """Unfinished intents, each with the new copy that shows how far it got."""
    if not intents:
        return []
    seen: dict[bytes, list[Appearance]] = {intent.key: [] for intent in intents}
    for key, appearance, _ in survey.sightings:
        if key in seen:
            seen[key].append(appearance)
    taken = {location for intent in intents for location in (intent.source, intent.copy)}

    def take(candidates: Iterable[Appearance]) -> Location | None:
        location = next((each.location for each in candidates if each.location not in taken), None)
        taken.add(location)
        return location

    found = []
    for intent in sorted(intents, key=lambda each: each.copy is not None):
        copy = take(_possible_copies(intent, seen[intent.key], survey)) or intent.copy
        source = None
        if copy or intent.folder not in survey.cursors:  # else it may have gone and come back
            source = take(_renumbered_originals(intent, seen[intent.key]))
        found.append(intent._replace(source=source or intent.source, resumed=True, copy=copy))
    return found


def _renumbered_originals(intent: Intent, seen: Sequence[Appearance]) -> list[Appearance]:
    """What may be the original, after a reset of its folder. Unread mail comes first."""
    folder, uidvalidity, _ = intent.source
    there = [each for each in seen if each.location.folder == folder]
    renumbered = [each for each in there if each.location.uidvalidity != uidvalidity]
    return sorted(renumbered, key=lambda each: not each.untouched)


def _possible_copies(
    intent: Intent, seen: Sequence[Appearance], survey: Survey
) -> list[Appearance]:
    """What may be the move's copy: dragged back by the user, or in the target, even if renamed."""
    # If the target has not changed, no copy was made, and this is a second delivery.
    may_be_back = intent.copy or intent.folder in survey.cursors
    was_renamed = intent.folder in survey.vanished or intent.folder in survey.replaced
    back = [
        each
        for each in seen
        if may_be_back and each.location.folder == intent.source.folder and not each.reread
    ]
    return back + [
        each
        for each in seen
        if each.location.folder == intent.folder
        or (intent.action in (Action.MOVED, Action.JUNKED) and each.role is Role.JUNK)
        or (was_renamed and each.location.folder not in survey.before)
    ]


class Original(enum.Enum):
    """The state of the message that an intent is to move."""

    GONE = enum.auto()
    MARKED_DELETED = enum.auto()
    UNTOUCHED = enum.auto()
    TOUCHED = enum.auto()  # the user has read, answered or flagged it


class Copy(enum.Enum):
    """The state of the copy that its move may have made."""

    NEVER_SEEN = enum.auto()
    SEEN = enum.auto()  # and gone since, or on a server whose MOVE leaves none behind
    THERE = enum.auto()


class Next(enum.Enum):
    """What is left to do for an intent."""

    SEND = enum.auto()
    DROP_ORIGINAL = enum.auto()
    DROP_COPY = enum.auto()
    DONE = enum.auto()
    CANCEL = enum.auto()
    LOST_TRACK = enum.auto()  # it may have gone, so the ledger goes on expecting it


def next_step(
    original: Original, copy: Copy, *, resumed: bool, asked: bool, overruled: bool, can_move: bool
) -> Next:
    """What to do next for an intent, so that the message ends up in exactly one place.

    `asked` means that it is the user's own command, and `overruled` that they have moved a copy.
    """
    if original is Original.GONE or original is Original.MARKED_DELETED:
        if original is Original.MARKED_DELETED and copy is Copy.THERE:
            return Next.DROP_ORIGINAL  # cut between the mark and the removal
        if copy is not Copy.NEVER_SEEN:
            return Next.DONE
        return Next.LOST_TRACK if resumed else Next.CANCEL
    if asked:
        return Next.DROP_ORIGINAL if copy is Copy.THERE else Next.SEND
    if original is Original.TOUCHED:
        return Next.DROP_COPY if copy is Copy.THERE and not overruled else Next.CANCEL
    if copy is Copy.THERE:
        return Next.DROP_ORIGINAL  # cut after the copy
    # A copy that was seen and is gone was the user's to delete: never make another.
    copy_was_deleted = copy is Copy.SEEN and not can_move
    return Next.CANCEL if overruled or copy_was_deleted else Next.SEND
