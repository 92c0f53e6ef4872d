"""Which labelled messages a model learns. One pure function, for a rebuild and for a pass."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from imapsort.learn.classifiers import Label, Opinion
from imapsort.learn.examples import BULK, Basis, Example, LeftOut
from imapsort.learn.leave_one_out import LeaveOneOut, Scores
from imapsort.learn.likeness import Repeats
from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Authenticity, Message

_ROUNDS = 3
_WORDINGS_IN_BULK = 3
# In log odds.
_PLAINLY = 4.0
_MARGIN_FOR_GOOD = 3.0
_MOST_FROM_BUILT_IN = 5.0
_PER_KEPT = 2.0
_WRONGLY_JUNKED_BELOW = -1.0

Assess = Callable[[Sequence[Message]], list[Opinion]]


class Evidence(NamedTuple):
    """What is known apart from the examples in hand."""

    assess: Assess  # of a classifier that has learned none of them
    kept_from: Callable[[str], int]  # how much good mail a speaker has sent
    repeats: Mapping[Label, Repeats]
    is_rebuild: bool  # nothing is learned yet, so the examples must check each other


class Choice(NamedTuple):
    lessons: list[Example]  # to be learned
    left_out: dict[bytes, LeftOut]
    repeats: dict[Label, Repeats]  # with these examples counted


def choose(examples: Sequence[Example], evidence: Evidence) -> Choice:
    """Caps repeats, takes back slips, checks guesses and spares real senders, in that order."""
    repeats = {label: Repeats(each.counts) for label, each in evidence.repeats.items()}
    # The user's word is admitted before guesses, and new mail before old.
    offered = sorted(examples, key=lambda each: (each.basis.is_guess, -each.arrived, each.key))
    varied = [each for each in offered if repeats[each.label].admit(each.message)]
    repeated = {each.key for each in offered} - {each.key for each in varied}
    left_out = dict.fromkeys(repeated, LeftOut.REPEAT)
    if not varied:
        return Choice([], left_out, repeats)

    check = _Check(varied, evidence)
    slips = _slips(varied, check)
    moves = {varied[at].group for at in slips}
    left_out |= {it.key: LeftOut.SLIP for it in offered if it.key in repeated and it.group in moves}
    left_out |= {varied[at].key: LeftOut.SLIP for at in slips}

    labels = _labels_without(slips, varied)
    lessons = []
    for at, reason in enumerate(check.run(labels).reasons):
        each, label = varied[at], labels[at]
        if reason:
            left_out.setdefault(each.key, reason)
        elif label:
            lessons.append(each._replace(label=label.label, basis=label.basis))
    return Choice(lessons, left_out, repeats)


def is_wrongly_junked(message: Message, opinion: Opinion) -> bool:
    """Whether mail that the provider put in Junk is probably a real letter or notice."""
    return (
        message.authenticity is Authenticity.AUTHENTIC
        and not opinion.kinds.may_be_mailing
        and opinion.built_in < _WRONGLY_JUNKED_BELOW
    )


def speaker_key(message: Message) -> str:
    """Empty for forged mail, which earns its supposed speaker nothing."""
    return "" if message.authenticity is Authenticity.FORGED else speaker_of(message).key


class _Label(NamedTuple):
    label: Label
    basis: Basis


class _Findings(NamedTuple):
    scores: Scores  # log odds of spam, each from the evidence without that example
    kept: Scores  # how many other good messages its speaker has sent
    reasons: list[LeftOut | None]


class _Check:
    """The one check: a guess holds only if the evidence without it does not lean the other way."""

    def __init__(self, examples: Sequence[Example], evidence: Evidence) -> None:
        self._messages = [each.message for each in examples]
        self.opinions = evidence.assess(self._messages)
        self.speakers = list(map(speaker_key, self._messages))
        self._kept_before = np.array([(it and evidence.kept_from(it)) or 0 for it in self.speakers])
        self._folders = _groups(examples, Basis.GUESS)
        self._others = LeaveOneOut(self._messages) if evidence.is_rebuild else None

    def run(self, labels: Sequence[_Label | None]) -> _Findings:
        good, spam = (np.array([bool(it and it.label is side) for it in labels]) for side in Label)
        guessed = np.array([bool(it and it.basis is Basis.GUESS) for it in labels])
        sent = Counter(it for it, is_good in zip(self.speakers, good, strict=True) if is_good)
        in_hand = np.array(
            [
                sent[each] - is_good if each else 0
                for each, is_good in zip(self.speakers, good, strict=True)
            ]
        )
        kept = self._kept_before + in_hand
        cases = list(zip(self._messages, self.opinions, kept, strict=True))
        misplaced = spam & guessed & [is_wrongly_junked(*case[:2]) for case in cases]
        spared = spam & [_is_from_real_sender(*case) for case in cases]

        scores = np.array([each.score for each in self.opinions])
        if self._others:
            scores = np.clip(scores, -_MOST_FROM_BUILT_IN, _MOST_FROM_BUILT_IN)
        # Good mail comes from speakers who return, so in the end theirs is learned however it reads.
        scores = known = scores - _PER_KEPT * kept
        failed = guessed & (np.where(good, known, -known) > _PLAINLY)
        # Wrong guesses vouch for each other, so each round does without those that have failed.
        for _ in range(_ROUNDS if self._others else 1):
            if self._others:
                scores = known + self._others.scores(good & ~failed, spam & ~failed & ~spared)
            # Missed spam looks good by definition, so a guess of good mail must be clear of zero.
            failed = misplaced | guessed & (np.where(good, scores + _MARGIN_FOR_GOOD, -scores) > 0)
            for places in self._folders:
                failed[places] |= failed[places].sum() > max(len(places), BULK) / 2
        reasons: list[LeftOut | None] = [None] * len(labels)
        for reason, where in (
            (LeftOut.REAL_SENDER, spared),
            (LeftOut.DOUBTED, failed),
            (LeftOut.UNCLEAR, failed & good & (scores <= 0)),
        ):
            for at in np.flatnonzero(where):
                reasons[at] = reason
        return _Findings(scores, kept, reasons)


def _slips(examples: Sequence[Example], check: _Check) -> set[int]:
    """The places of drags, made in bulk, that the evidence without that move plainly contradicts.

    Fewer drags are verdicts however they score, since our own mistakes look like spam.
    """

    def is_bulk(places: Sequence[int]) -> bool:
        if len(places) < BULK:
            return False
        by_speaker = {check.speakers[at] or at: examples[at].message for at in places}
        speakers = BULK if examples[places[0]].label is Label.HAM else BULK // 2
        wordings = sum(map(Repeats(most=1).admit, by_speaker.values()))
        return len(by_speaker) >= speakers and wordings >= _WORDINGS_IN_BULK

    moves = list(filter(is_bulk, _groups(examples, Basis.VERDICT)))
    if not moves:
        return set()
    scores, kept, _ = check.run(_labels_without(set().union(*moves), examples))
    slips: set[int] = set()
    for places in moves:
        if examples[places[0]].label is Label.HAM:
            telling = wrong = [at for at in places if scores[at] > _PLAINLY]
        else:  # missed spam looks good too, so only letters from regulars show an accident
            wrong = [at for at in places if scores[at] < -_PLAINLY]
            letters = [
                at for at in wrong if examples[at].guess and check.opinions[at].kinds.is_personal
            ]
            telling = [at for at in letters if kept[at] > 1 or not check.speakers[at]]
        if is_bulk(telling):
            slips.update(places if len(wrong) > len(places) / 2 else telling)
    return slips


def _labels_without(drags: set[int], examples: Sequence[Example]) -> list[_Label | None]:
    """The examples' labels, if the drags at these places had not happened."""
    return [
        (each.guess and _Label(each.guess, Basis.GUESS))
        if at in drags
        else _Label(each.label, each.basis)
        for at, each in enumerate(examples)
    ]


def _is_from_real_sender(message: Message, opinion: Opinion, kept: float) -> bool:
    """Whether spam came from a service, a firm or a person who sends good mail too.

    Learning it would teach their template or their signature. The decision acts on it instead.
    """
    is_authentic = message.authenticity is Authenticity.AUTHENTIC
    if is_authentic and ">" in speaker_of(message).key:
        return True
    is_from_firm = is_authentic and not opinion.kinds.is_personal
    return opinion.built_in < 0 and (is_from_firm or kept > 0)


def _groups(examples: Sequence[Example], basis: Basis) -> list[list[int]]:
    """The places of the examples in each move, or in each kept folder."""
    places = defaultdict(list)
    for place, each in enumerate(examples):
        if each.group and each.basis is basis:
            places[each.group].append(place)
    return list(places.values())
