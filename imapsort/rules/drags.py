"""What the user's drags of one speaker's mail say about that speaker's later mail."""

import enum
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from imapsort.learn.classifiers import Kind, Kinds
from imapsort.rules.facts import OUTSIDE, Place

DRAGS_TO_END_MAILINGS = 2
DRAGS_TO_END_NOTICES = 3


class Wish(enum.Enum):
    """Where the user wants a speaker's mailings."""

    NONE = enum.auto()
    INBOX = enum.auto()
    FOLDER = enum.auto()  # the one of `mailings`
    ENDED = enum.auto()


class Drag(NamedTuple):
    """The user's last move of one message. Functions here take one speaker's, newest first."""

    kinds: Kinds
    is_mailing: bool  # it may be one, by `as_subscribed`
    origin: Place  # the place that it left
    to: Place
    folder: str

    @property
    def is_rescue(self) -> bool:
        return self.to in OUTSIDE and self.origin not in OUTSIDE


def wish_of(drags: Sequence[Drag], mailings_folder: str | None) -> Wish:
    """Where the speaker's mailings are wanted.

    Only drags of mailings count, so rescuing a receipt does not let the mailings back in.
    """
    mailings = [each for each in drags if each.is_mailing]
    if len(_junked_since_rescue(mailings)) >= DRAGS_TO_END_MAILINGS:
        return Wish.ENDED
    for each in mailings:
        if each.folder == mailings_folder:
            return Wish.FOLDER
        if (each.origin, each.to) == (Place.KEPT, Place.INBOX):
            return Wish.INBOX
    return Wish.NONE


def follows_junked(kinds: Kinds, drags: Sequence[Drag], *, is_carried: bool) -> bool:
    """Whether the user has junked mail of this kind from a stranger.

    One letter is enough. Notices take several, and never count for those that a service carries.
    """
    junked = [each.kinds for each in _junked_since_rescue(drags)]
    if kinds.is_personal:
        return any(each.is_personal for each in junked)
    return (
        _is_notice(kinds)
        and not is_carried
        and (sum(map(_is_notice, junked)) >= DRAGS_TO_END_NOTICES)
    )


def _is_notice(kinds: Kinds) -> bool:
    return kinds.likeliest is Kind.NOTICE and not kinds.may_be_mailing


def _junked_since_rescue(drags: Sequence[Drag]) -> list[Drag]:
    standing = takewhile(lambda each: not each.is_rescue, drags)
    return [each for each in standing if each.to is Place.JUNK]
