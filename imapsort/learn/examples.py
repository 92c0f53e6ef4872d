"""Labelled messages, as they are offered to a model, and why some are not learned."""

import enum
from typing import NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.mail.message import Message

# Drags from so many unrelated speakers to one folder are a bulk move, and are checked as a whole.
BULK = 10


class Basis(enum.StrEnum):
    """What a label rests on."""

    VERDICT = "verdict"
    IMPORTED = "imported"
    GUESS = "guess"  # read, answered, filed, or left unread for a week; or found in Junk


class Example(NamedTuple):
    """A labelled message. Once `choose` has chosen it, it is called a lesson."""

    key: bytes
    message: Message
    label: Label
    basis: Basis
    arrived: float
    labelled_at: float
    group: str = ""  # shared by the drags of one move, and by the guesses from one kept folder
    guess: Label | None = None  # of a drag: the label that it would have had without that


class LeftOut(enum.StrEnum):
    """Why a label is not learned."""

    REPEAT = "repeat"  # enough mail like it is learned already
    DOUBTED = "doubted"  # a guess that failed the check
    UNCLEAR = "unclear"  # a guess of good mail that passed the check too narrowly
    SLIP = "slip"  # part of a bulk move that failed the check: tidying, or an accident
    REAL_SENDER = "real_sender"  # spam whose wording is shared with that sender's good mail

    @property
    def is_believed(self) -> bool:
        """Whether the label still holds."""
        return self not in (LeftOut.DOUBTED, LeftOut.SLIP)
