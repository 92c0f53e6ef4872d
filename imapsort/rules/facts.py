"""Facts: what was seen to happen to a message. `labels` says what they mean."""

import enum
from typing import NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.mail.message import Authenticity
from imapsort.rules.location import Location

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
MAX_STEPS = 16


class Place(enum.StrEnum):
    """Where a message lies, going by all of its copies."""

    INBOX = "inbox"
    KEPT = "kept"
    JUNK = "junk"
    BOTH = "both"  # in Junk and outside it, or reading a folder again left it unclear
    UNSURE = "unsure"
    TRASH = "trash"


IN_JUNK = (Place.JUNK, Place.BOTH)
OUTSIDE = (Place.INBOX, Place.KEPT)


class By(enum.StrEnum):
    """Who made a step."""

    NOBODY = "nobody"  # it was found there, and no move was seen
    USER = "user"  # by a drag, or by undoing a span of time
    UNDO = "undo"  # the user, by `undo ID` or `junk`: a verdict, and never a slip
    UNDO_QUIETLY = "undo-quietly"  # the user, by `undo --no-learn`
    IMAPSORT = "imapsort"


class Step(NamedTuple):
    """A message's coming to a place. `step[:2]` is where it came, and by whom."""

    place: Place
    by: By
    time: float
    folder: str = ""


class Mark(enum.StrEnum):
    """Seen once, and true from then on."""

    READ = "read"
    ANSWERED_OR_FLAGGED = "answered"
    JUNK_KEYWORD = "junk-keyword"
    WEEK_OLD = "week-old"  # and still outside Junk
    PROTECTED_SENDER = "protected-sender"  # when the provider put it in Junk
    AMONG_SPAM = "among-spam"  # seen in a folder that was Junk until it was renamed
    STANDS_IN = "stands-in"  # it went to Trash while there was too little other good mail
    NOT_MAIL = "not-mail"  # our digest, or a calendar item
    MARKED_READ = "marked-read"  # by us
    STAMPED_EARLIER = "stamped-earlier"  # its header is days older than its arrival
    SUSPECTED = "suspected"  # we logged it as spam or an impostor, but left it in INBOX


class Facts(NamedTuple):
    """All that was seen of one message, and what the user has told a command about it."""

    steps: tuple[Step, ...] = ()  # none if it is known only from a file
    marks: frozenset[Mark] = frozenset()
    imported: Label | None = None  # by `train`
    forgotten_at: float | None = None  # by `forget`

    @property
    def place(self) -> Place | None:
        return self.steps[-1].place if self.steps else None

    @property
    def last_step(self) -> Step | None:
        """The last step that was not into Trash, since mail comes back from there unchanged."""
        return next((step for step in reversed(self.steps) if step.place is not Place.TRASH), None)

    @property
    def last_in_junk(self) -> bool:
        step = self.last_step
        return step is not None and step.place in IN_JUNK

    @property
    def last_moved_by_us(self) -> bool:
        movers = [step.by for step in self.steps if step.by is not By.NOBODY]
        return movers[-1:] == [By.IMAPSORT]

    @property
    def may_be_moved(self) -> bool:
        """Whether a pass may move it: not once we have, or it has been in Junk or set aside."""
        return Mark.NOT_MAIL not in self.marks and all(
            step.by is not By.IMAPSORT and step.place not in (*IN_JUNK, Place.UNSURE)
            for step in self.steps
        )

    def then(self, step: Step) -> "Facts":
        """The facts with one more step."""
        steps = [*self.steps, step]
        if len(steps) > MAX_STEPS:
            # Moves among kept folders say least, so the oldest of those goes first.
            idle = (
                index
                for index in range(1, MAX_STEPS - 1)
                if steps[index].place in OUTSIDE and steps[index - 1].place in OUTSIDE
            )
            del steps[next(idle, 1)]
        return Facts(tuple(steps), self.marks, self.imported, self.forgotten_at)

    def before_our_move(self) -> "Facts":
        """The facts without our last move, which was not made after all."""
        ours = max(index for index, step in enumerate(self.steps) if step.by is By.IMAPSORT)
        return self._replace(steps=self.steps[:ours], marks=self.marks - {Mark.MARKED_READ})

    def marked(self, *marks: Mark) -> "Facts":
        return Facts(self.steps, self.marks.union(marks), self.imported, self.forgotten_at)


class Record(NamedTuple):
    """A message in the ledger."""

    key: bytes
    arrived: float
    sender: str
    authenticity: Authenticity
    facts: Facts = Facts()
    location: Location | None = None  # the copy in Junk if there is one, else the one to watch
    speaker: str = ""  # the key of its `Speaker`; erased along with `sender`
