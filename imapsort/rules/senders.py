"""How a sender stands with the user: allowed, blocked, protected or a stranger."""

import enum
import functools
from collections.abc import Sequence
from typing import NamedTuple

from imapsort.mail.address import canonical
from imapsort.mail.message import Authenticity

JUNKINGS_TO_LOSE_PROTECTION = 2
KEPT_TO_BE_A_REGULAR = 2
KEPT_TO_BE_KNOWN = 3
USUALLY = 0.8  # the share of a speaker's kept mail above which it is "usually" authenticated


class Standing(enum.StrEnum):
    """Each value completes the sentence "the sender is ..."."""

    ALLOWED = "on the allow list"
    BLOCKED = "on the block list"
    CORRESPONDENT = "a correspondent"
    RESCUED = "one whose mail you have rescued"
    FORGED_ALLOWED = "on the allow list, but this message is forged"
    FORGED_CORRESPONDENT = "a correspondent, but this message is forged"
    STRANGER = "a stranger"

    @property
    def protected(self) -> bool:
        return self in (Standing.ALLOWED, Standing.CORRESPONDENT, Standing.RESCUED)

    @property
    def forged(self) -> bool:
        return self in (Standing.FORGED_ALLOWED, Standing.FORGED_CORRESPONDENT)


class Lists(NamedTuple):
    """Lower-case addresses and domains. A domain covers its subdomains."""

    allow: frozenset[str] = frozenset()
    block: frozenset[str] = frozenset()


class SenderHistory(NamedTuple):
    """What the user has done about one speaker."""

    own: bool = False  # it is one of the user's own addresses
    written_at: float | None = None  # or put in the address book
    rescued_at: float | None = None
    junked: Sequence[tuple[float, Authenticity]] = ()  # each of their messages dragged to Junk
    kept: int = 0  # good examples
    kept_authentic: int = 0  # among those
    is_spelled_right: bool = False  # the address is a contact's, or was written to more than once

    @property
    def always_kept(self) -> bool:
        """Whether they are a regular: some of their mail was kept, and none junked."""
        return self.kept >= KEPT_TO_BE_A_REGULAR and not self._drags() and not self.own

    @property
    def is_endorsed(self) -> bool:
        """Whether a letter, a contact's card or a rescue protects them."""
        return self.holds(self.written_at) or self.holds(self.rescued_at)

    @property
    def is_known(self) -> bool:
        """Whether the user knows them well enough for an impostor to pose as them."""
        return self.own or self.is_endorsed or (self.always_kept and self.kept >= KEPT_TO_BE_KNOWN)

    @property
    def is_confirmed(self) -> bool:
        """Whether the address is surely theirs, and no typing mistake of the user's."""
        return self.own or self.is_spelled_right or self.kept > 0

    @property
    def usually_authentic(self) -> bool:
        return self.kept_authentic > USUALLY * self.kept

    def holds(self, endorsed_at: float | None) -> bool:
        """Whether an endorsement stands. One drag may be of a phish from a hijacked account."""
        if endorsed_at is None:
            return False
        since = self._drags(endorsed_at)
        has_a_past = self.kept > (self.rescued_at is not None)
        if Authenticity.AUTHENTIC in since and not has_a_past:
            return False
        return len(since) < JUNKINGS_TO_LOSE_PROTECTION

    def without(self, authenticity: Authenticity) -> "SenderHistory":
        """The history without one kept message of this authenticity."""
        authentic = self.kept_authentic - (authenticity is Authenticity.AUTHENTIC)
        return self._replace(kept=max(self.kept - 1, authentic, 0), kept_authentic=authentic)

    def _drags(self, since: float = 0) -> list[Authenticity]:
        """The drags to Junk of mail that may really be theirs. Junking a forgery says nothing."""
        least = Authenticity.AUTHENTIC if self.usually_authentic else Authenticity.UNKNOWN
        real = (Authenticity.AUTHENTIC, least)
        return [kind for when, kind in self.junked if when > since and kind in real]


def standing(
    sender: str, authenticity: Authenticity, lists: Lists, history: SenderHistory
) -> Standing:
    """The most specific entry in the lists decides, with `allow` first; else the history does."""
    forged, allowed = authenticity is Authenticity.FORGED, False
    for name, on in _most_specific_first(sender, lists) if lists.allow or lists.block else ():
        allowed |= name in on.allow
        if allowed and not forged:
            return Standing.ALLOWED
        if name in on.block:
            return Standing.BLOCKED
    if allowed:
        return Standing.FORGED_ALLOWED
    if history.own or not history.is_endorsed:
        return Standing.STRANGER
    if forged:
        return Standing.FORGED_CORRESPONDENT
    return Standing.CORRESPONDENT if history.holds(history.written_at) else Standing.RESCUED


def _most_specific_first(sender: str, lists: Lists) -> list[tuple[str, Lists]]:
    """The address as it came, then in any spelling, and then its domains."""
    address, spelled = canonical(sender), _in_any_spelling(lists)
    labels = address.rpartition("@")[2].split(".")
    names = [address, *(".".join(labels[at:]) for at in range(len(labels)))]
    return [(sender, lists), *((name, spelled) for name in names)]


@functools.lru_cache(64)
def _in_any_spelling(lists: Lists) -> Lists:
    """The lists with their addresses spelled canonically.

    A blocked +tag is left out, except at Gmail, since a service may give each customer a tag.
    """
    block = (it for it in lists.block if "+" not in it or canonical(it).endswith("@gmail.com"))
    return Lists(frozenset(map(canonical, lists.allow)), frozenset(map(canonical, block)))
