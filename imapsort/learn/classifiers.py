"""Spam classifiers. They know messages and labels, and nothing of mailboxes, files or clocks."""

import enum
import math
import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

from imapsort.mail.message import Message

NAMES = ("default", "multinomial", "laplace", "spamicity")

# Raise this when features or learning change: stored models are then rebuilt from the ledger.
RECIPE_VERSION = 5
# The checksum of the built-in knowledge, written here by the script that fits it.
PRIOR_VERSION = "b9a535f0"

T = TypeVar("T")


class Label(enum.StrEnum):
    HAM = "ham"
    SPAM = "spam"


# The examples that a classic classifier waits for, having no built-in knowledge.
CLASSIC_NEEDS = {Label.SPAM: 20, Label.HAM: 50}


class Caution(enum.StrEnum):
    CAREFUL = "careful"
    BALANCED = "balanced"
    EAGER = "eager"

    @property
    def ham_per_mistake(self) -> int:
        """To a classic classifier, junking a good message is as bad as missing this many spam."""
        return {"careful": 10_000, "balanced": 2_000, "eager": 500}[self]


class Evidence(NamedTuple):
    """A readable piece of a message, and its share of the score."""

    where: str
    text: str
    weight: float


class Recipe(NamedTuple):
    """Which classifier to make. The three options act on the classic ones only."""

    name: str = "default"
    smoothing: float = 1.0
    stop_words: frozenset[str] = frozenset()
    tokenizer: str = "words"

    @property
    def fingerprint(self) -> str:
        """A stored model is good for the recipes that share this."""
        if self.name == "default":
            return f"default {RECIPE_VERSION} {PRIOR_VERSION}"
        stopped = zlib.crc32(ascii(sorted(self.stop_words)).encode())
        return f"{self.name} {RECIPE_VERSION} {float(self.smoothing)} {self.tokenizer} {stopped:x}"


def is_tokenizer(text: str) -> bool:
    """`words`, or `chars:N` for runs of 1 to 9 characters."""
    return re.fullmatch("words|chars:[1-9]", text) is not None


class Ties(NamedTuple):
    """What only the mailbox knows about a message."""

    replies_to_user: bool = False  # it is in a thread that the user wrote in
    wrote_to_domain: bool = False  # the user has written to someone at the sender's site
    bounces_unsent_mail: bool = False  # it is a delivery report on mail that the user never sent


NO_TIES = Ties()


class Kind(enum.StrEnum):
    LETTER = "letter"  # written by a person, to this user
    NOTICE = "notice"  # about the user's own order, money, account, booking or device
    POST = "post"  # part of a discussion on a list
    MAILING = "mailing"  # the same for all who get it


class Kinds(NamedTuple):
    """The probability of each kind."""

    letter: float = 0.25
    notice: float = 0.25
    post: float = 0.25
    mailing: float = 0.25

    @property
    def likeliest(self) -> Kind:
        return Kind(self._fields[self.index(max(self))])

    @property
    def is_personal(self) -> bool:
        """Whether a person wrote it, as a letter or as a post."""
        return self.likeliest in (Kind.LETTER, Kind.POST)

    @property
    def is_surely_mailing(self) -> bool:
        """Sure enough to move it for being a mailing."""
        return self.mailing >= 0.75

    @property
    def may_be_mailing(self) -> bool:
        """More likely a mailing than not. True as well if it surely is one."""
        return self.mailing >= 0.5


class Opinion(NamedTuple):
    score: float  # natural-log odds of spam
    reasons: tuple[str, ...] = ()  # up to three plain phrases, for the side that it leans to
    built_in: float = 0.0  # the log odds without anything that this mailbox has taught
    kinds: Kinds = Kinds()

    @property
    def probability(self) -> float:
        return (1 + math.tanh(self.score / 2)) / 2


class Thresholds(NamedTuple):
    """The scores above which a message is a close call, and spam."""

    unsure: float
    junk: float


class Classifier(Protocol):
    def assess(
        self, messages: Sequence[Message], ties: Sequence[Ties] | None = None
    ) -> list[Opinion]: ...

    def score(self, message: Message) -> float:
        """Natural-log odds of spam."""

    def thresholds(self, caution: Caution) -> Thresholds: ...

    def learn(self, message: Message, label: Label, *, verdict: bool = False) -> None: ...

    def revise(self, message: Message, label: Label) -> None:
        """Go over a message that was learned, in the light of all that has been learned since."""

    def unlearn(self, message: Message, label: Label) -> None: ...

    def evidence(self, message: Message, ties: Ties = NO_TIES) -> list[Evidence]:
        """The weights add up to the score."""

    def dump(self) -> bytes: ...

    def restore(self, dumped: bytes | memoryview) -> None:
        """Into a new one, which may keep and change writable bytes. ValueError if damaged."""


def create(recipe: Recipe) -> Classifier:
    # Imported here because NumPy takes as long to load as a pass with nothing new takes to run.
    if recipe.name == "default":
        from imapsort.learn.ensemble import Ensemble

        return Ensemble()
    from imapsort.learn.classic import NaiveBayes

    return NaiveBayes(recipe)


def interleave(*classes: Sequence[T]) -> list[T]:
    """Spread the classes evenly through each other, each in its own order.

    An online learner favours what came last, so a backlog must not end on one class.
    """
    spread = [((i + 0.5) / len(items), item) for items in classes for i, item in enumerate(items)]
    return [item for _, item in sorted(spread, key=lambda pair: pair[0])]
