"""What the user's drags of one speaker's mail say about that speaker's later mail."""

import enum
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from imapsort.learn.classifiers import Kinds
from imapsort.rules.facts import OUTSIDE, Place

DRAGS_TO_END_MAILINGS = 2


class Wish(enum.Enum):
    """Where the user wants a speaker's mailings."""

    NONE = enum.auto()
    INBOX = enum.auto()
    FOLDER = enum.auto()  # the one of `mailings`
    FOLDER_IF_LIKELY = enum.auto()  # the same, and they are not plainly mailings
    ENDED = enum.auto()


class Drag(NamedTuple):
    """The user's last move of one message. Functions here take one speaker's, newest first."""

    kinds: Kinds  # by `as_subscribed`
    writer: str | None  # the name on a letter or post
    is_authentic: bool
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
    mailings = [each for each in drags if each.kinds.may_be_mailing]
    if len(_junked_since_rescue(mailings)) >= DRAGS_TO_END_MAILINGS:
        return Wish.ENDED
    for each in mailings:
        if each.folder == mailings_folder:
            return Wish.FOLDER if each.kinds.is_surely_mailing else Wish.FOLDER_IF_LIKELY
        if (each.origin, each.to) == (Place.KEPT, Place.INBOX):
            return Wish.INBOX
    return Wish.NONE


def has_junked_writer(drags: Sequence[Drag], name: str, *, is_authentic: bool) -> bool:
    """Whether the user has junked a letter under this name.

    Anyone can write a speaker's address, so unproven mail says nothing of proven mail.
    """
    junked = _junked_since_rescue(drags)
    return any(each.writer == name and each.is_authentic >= is_authentic for each in junked)


def _junked_since_rescue(drags: Sequence[Drag]) -> list[Drag]:
    standing = takewhile(lambda each: not each.is_rescue, drags)
    return [each for each in standing if each.to is Place.JUNK]
