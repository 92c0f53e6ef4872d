"""The one check of labels: each is compared with what the evidence says without that example."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from imapsort.learn.classifiers import Kind, Label, Opinion
from imapsort.learn.examples import BULK, Basis, Example, LeftOut
from imapsort.learn.leave_one_out import LeaveOneOut, Mask, Scores
from imapsort.learn.likeness import Repeats
from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Authenticity, Message

_ROUNDS = 3
# The rest are log odds of spam. Beyond PLAINLY, a message is plainly spam, or plainly good.
PLAINLY = 4.0
_MARGIN_FOR_GOOD = 1.5
_PER_KEPT_MESSAGE = 2.0
_MOST_FROM_BUILT_IN = 5.0
_WRONGLY_JUNKED_BELOW = -2.5

Assess = Callable[[Sequence[Message]], list[Opinion]]


class Background(NamedTuple):
    """What is known apart from the examples in hand."""

    assess: Assess  # of a classifier that has learned none of them
    kept_from: Callable[[str], int]  # how much good mail a speaker has sent
    repeats: Mapping[Label, Repeats]
    is_rebuild: bool  # nothing is learned yet, so the examples must check each other


class Findings(NamedTuple):
    """Each has an entry for each example."""

    scores: Scores  # log odds of spam
    reasons: list[LeftOut | None]  # why it is not to be learned


class Check:
    def __init__(self, examples: Sequence[Example], background: Background) -> None:
        messages = [each.message for each in examples]
        self.examples, self.opinions = examples, background.assess(messages)
        self.speakers = list(map(speaker_key, messages))
        self._kept_from = background.kept_from
        self._others = LeaveOneOut(messages) if background.is_rebuild else None

    def run(self, undone: Collection[int]) -> Findings:
        """Checks every label, as if the examples with these indexes had not been dragged."""
        labels = [it.guess if at in undone else it.label for at, it in enumerate(self.examples)]
        good, spam = (np.array([each is side for each in labels]) for side in Label)
        guessed = np.array([each.basis is Basis.GUESS for each in self.examples])
        guessed[list(undone)] = True
        kept = self._kept(good)
        mail = [(each.message, it) for each, it in zip(self.examples, self.opinions, strict=True)]
        misplaced = spam & guessed & [is_wrongly_junked(*each) for each in mail]
        spared = spam & [_is_from_real_sender(*each, n) for each, n in zip(mail, kept, strict=True)]

        scores = self._scores(good, spam & ~misplaced & ~spared, guessed, kept)
        failed = misplaced | self._failed(scores, good, guessed)
        reasons: list[LeftOut | None] = [None] * len(labels)
        for reason, where in (
            (LeftOut.REAL_SENDER, spared),
            (LeftOut.DOUBTED, failed | ~(good | spam)),
            (LeftOut.UNCLEAR, failed & good & (scores <= 0)),
        ):
            for at in np.flatnonzero(where):
                reasons[at] = reason
        return Findings(scores, reasons)

    def groups(self, basis: Basis) -> list[list[int]]:
        """The indexes of the verdicts of each move, or of the guesses from each kept folder."""
        places = defaultdict(list)
        for place, each in enumerate(self.examples):
            if each.group and each.basis is basis:
                places[each.group].append(place)
        return list(places.values())

    def _scores(self, good: Mask, spam: Mask, guessed: Mask, kept: Scores) -> Scores:
        """Each example's log odds of spam, by the evidence without it.

        In a pass that is the model. In a rebuild it is the built-in knowledge plus the others.
        """
        scores = np.array([each.score for each in self.opinions])
        # Good mail comes from speakers who return, so theirs is soon learned, however it reads.
        familiarity = _PER_KEPT_MESSAGE * kept
        if not self._others:
            return np.asarray(scores - familiarity)
        known = np.clip(scores, -_MOST_FROM_BUILT_IN, _MOST_FROM_BUILT_IN) - familiarity
        failed = guessed & (np.where(good, known, -known) > PLAINLY)
        # Wrong guesses vouch for each other, so each round does without those that have failed.
        for _ in range(_ROUNDS):
            scores = known + self._others.scores(good & ~failed, spam & ~failed)
            failed = self._failed(scores, good, guessed)
        return scores

    def _failed(self, scores: Scores, good: Mask, guessed: Mask) -> Mask:
        """The guesses that the scores lean against, and all in a kept folder where most do."""
        # Missed spam looks good by definition, so a guess of good mail needs a margin.
        failed = guessed & np.where(good, scores > -_MARGIN_FOR_GOOD, scores < 0)
        for places in self.groups(Basis.GUESS):
            failed[places] |= np.count_nonzero(scores[places] > 0) > max(len(places), BULK) / 2
        return np.asarray(failed)

    def _kept(self, good: Mask) -> Scores:
        """For each example, how many other good messages its speaker has sent."""
        pairs = list(zip(self.speakers, good.tolist(), strict=True))
        in_hand = Counter(speaker for speaker, is_good in pairs if is_good)
        others = [self._kept_from(it) + in_hand[it] - is_good if it else 0 for it, is_good in pairs]
        return np.array(others, float)


def is_wrongly_junked(message: Message, opinion: Opinion) -> bool:
    """Whether mail that the provider put in Junk is probably a real letter or notice.

    Many people's mail is not authenticated, but a real firm's is.
    """
    kinds, authenticity = opinion.kinds, message.authenticity
    is_plausible = authenticity is Authenticity.AUTHENTIC or (
        kinds.is_personal and authenticity is Authenticity.UNKNOWN and bool(message.sender)
    )
    return is_plausible and not kinds.may_be_mailing and opinion.built_in < _WRONGLY_JUNKED_BELOW


def speaker_key(message: Message) -> str:
    """The speaker's key, or "" for forged mail, which earns its supposed speaker nothing."""
    return "" if message.authenticity is Authenticity.FORGED else speaker_of(message).key


def _is_from_real_sender(message: Message, opinion: Opinion, kept: float) -> bool:
    """Whether spam came from a service, a firm or a person who sends good mail too.

    Learning it would teach their template or their signature. The decision acts on it instead.
    """
    is_authentic = message.authenticity is Authenticity.AUTHENTIC
    if is_authentic and speaker_of(message).is_shared:
        return True
    is_notice = opinion.kinds.likeliest is Kind.NOTICE and bool(speaker_key(message))
    is_from_firm = is_notice or (is_authentic and not opinion.kinds.is_personal)
    return opinion.built_in < 0 and (is_from_firm or kept > 0)
