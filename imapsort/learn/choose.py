"""Which labelled messages a model learns. One pure function, for a rebuild and for a pass."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from imapsort.learn.classifiers import Kind, Label, Opinion
from imapsort.learn.examples import BULK, Basis, Example, LeftOut
from imapsort.learn.leave_one_out import LeaveOneOut, Mask, Scores
from imapsort.learn.likeness import Repeats
from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Authenticity, Message

_ROUNDS = 3
_WORDINGS_IN_BULK = 3
# In log odds.
_PLAINLY = 3.0
_MOST_FROM_BUILT_IN = 5.0
_PER_DOUBLING_OF_KEPT = 2.0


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
    left_out = dict.fromkeys((each.key for each in offered), LeftOut.REPEAT)
    if not varied:
        return Choice([], left_out, repeats)
    for each in varied:
        del left_out[each.key]

    check = _Check(varied, evidence)
    slips = {each.key for each in check.slips()}
    slipped = {each.group for each in varied if each.key in slips}
    slips |= {each.key for each in offered if each.key in left_out and each.group in slipped}
    left_out |= dict.fromkeys(slips, LeftOut.SLIP)

    lessons = []
    for each, reason in check.of_labels(slips):
        if reason:
            left_out.setdefault(each.key, reason)
        else:
            lessons.append(each)
    return Choice(lessons, left_out, repeats)


def is_wrongly_junked(message: Message, opinion: Opinion) -> bool:
    """Whether mail that the provider put in Junk is probably a real letter or notice."""
    return (
        message.authenticity is Authenticity.AUTHENTIC
        and opinion.kinds.likeliest is not Kind.MAILING
        and opinion.built_in < -1
    )


class _Check:
    """Scores each example by the evidence without it, and compares that with its label."""

    def __init__(self, examples: Sequence[Example], evidence: Evidence) -> None:
        messages = [each.message for each in examples]
        self._examples, self._evidence = examples, evidence
        self._opinions = evidence.assess(messages)
        self._speakers = [speaker_key(each) for each in messages]
        self._others = LeaveOneOut(messages) if evidence.is_rebuild else None

    def slips(self) -> list[Example]:
        """The drags of bulk moves that the evidence without those moves plainly contradicts.

        Fewer than a bulk are verdicts however they score, since our own mistakes look like spam.
        """
        moves = [
            places for places in _groups(self._examples, Basis.VERDICT) if self._is_bulk(places)
        ]
        if not moves:
            return []
        labels: list[Label | None] = [each.label for each in self._examples]
        for place in np.concatenate(moves):
            labels[place] = None
        against = self._against(self._examples, labels)
        once_kept = self._kept([each.guess or each.label for each in self._examples])
        found = []
        for places in moves:
            wrong = [at for at in places if against[at] > _PLAINLY]
            telling = [at for at in wrong if self._may_be_slip(at, once_kept[at])]
            if self._is_bulk(telling):
                found += places if len(wrong) > len(places) / 2 else telling
        return [self._examples[place] for place in found]

    def of_labels(self, slips: set[bytes]) -> list[tuple[Example, LeftOut | None]]:
        """Each example, with why it is not to be learned. A slip has its earlier label again."""
        examples = [
            each._replace(label=each.guess or each.label, basis=Basis.GUESS, group="")
            if each.key in slips
            else each
            for each in self._examples
        ]
        labels = [it.guess if it.key in slips else it.label for it in self._examples]
        failed = self._fails(examples, self._against(examples, labels))
        kept = self._kept(labels)
        reasons: list[LeftOut | None] = []
        for at, (each, opinion) in enumerate(zip(examples, self._opinions, strict=True)):
            is_spam, is_guess = each.label is Label.SPAM, each.basis is Basis.GUESS
            if (
                not labels[at]
                or failed[at]
                or (is_spam and is_guess and is_wrongly_junked(each.message, opinion))
            ):
                reasons.append(LeftOut.DOUBTED)
            elif is_spam and _is_from_real_sender(each.message, opinion, kept[at]):
                reasons.append(LeftOut.REAL_SENDER)
            else:
                reasons.append(None)
        return list(zip(examples, reasons, strict=True))

    def _against(self, examples: Sequence[Example], labels: Sequence[Label | None]) -> Scores:
        """The log odds that each example's label is wrong, given those labels of the others."""
        signs = np.array([1 if each.label is Label.HAM else -1 for each in examples])
        # Good mail comes from speakers who return, so theirs is learned however it reads.
        scores = -_PER_DOUBLING_OF_KEPT * np.log2(1 + self._kept(labels))
        opinions = np.array([each.score for each in self._opinions])
        if not self._others:
            return np.asarray(signs * (scores + opinions))
        scores += np.clip(opinions, -_MOST_FROM_BUILT_IN, _MOST_FROM_BUILT_IN)
        good, spam = (np.array([each is label for each in labels]) for label in Label)
        # Wrong guesses vouch for each other, so each round does without those that have failed.
        against = signs * scores
        for _ in range(_ROUNDS):
            holds = ~self._fails(examples, against - _PLAINLY * (_ == 0))
            against = signs * (scores + self._others.scores(good & holds, spam & holds))
        return np.asarray(against)

    def _fails(self, examples: Sequence[Example], against: Scores) -> Mask:
        """The guesses that the evidence leans against, and all in a folder that is mostly such."""
        failed = (against > 0) & np.array([each.basis is Basis.GUESS for each in examples])
        for places in _groups(examples, Basis.GUESS):
            failed[places] |= failed[places].sum() > max(len(places), BULK) / 2
        return np.asarray(failed)

    def _kept(self, labels: Sequence[Label | None]) -> Scores:
        """For each example, how many other good messages its speaker has sent."""
        is_good = [label is Label.HAM for label in labels]
        kept = Counter(it for it, good in zip(self._speakers, is_good, strict=True) if good)
        return np.array(
            [
                self._evidence.kept_from(speaker) + kept[speaker] - good if speaker else 0
                for speaker, good in zip(self._speakers, is_good, strict=True)
            ],
            float,
        )

    def _may_be_slip(self, place: int, kept: float) -> bool:
        """Missed spam looks good too, so in Junk only what regulars have written shows a slip."""
        is_personal = self._opinions[place].kinds.likeliest in (Kind.LETTER, Kind.POST)
        return self._examples[place].label is Label.HAM or (kept >= 2 and is_personal)

    def _is_bulk(self, places: Sequence[int]) -> bool:
        """Whether these drags are many, from many speakers, and not all of one wording."""
        if len(places) < BULK:
            return False
        by_speaker = {self._speakers[at] or at: self._examples[at].message for at in places}
        wordings = sum(map(Repeats(most=1).admit, by_speaker.values()))
        speakers = BULK if self._examples[places[0]].label is Label.HAM else BULK // 2
        return len(by_speaker) >= speakers and wordings >= _WORDINGS_IN_BULK


def speaker_key(message: Message) -> str:
    """Empty for forged mail, which earns its supposed speaker nothing."""
    return "" if message.authenticity is Authenticity.FORGED else speaker_of(message).key


def _is_from_real_sender(message: Message, opinion: Opinion, kept: float) -> bool:
    """Whether spam came from a service, a firm or a person who sends good mail too.

    Learning it would teach their template or their signature. The decision acts on it instead.
    """
    is_authentic = message.authenticity is Authenticity.AUTHENTIC
    if is_authentic and speaker_of(message).is_carried:
        return True
    is_from_firm = is_authentic and opinion.kinds.likeliest in (Kind.NOTICE, Kind.MAILING)
    return opinion.built_in < 0 and (is_from_firm or kept > 0)


def _groups(examples: Sequence[Example], basis: Basis) -> list[list[int]]:
    """The places of the examples in each move, or in each kept folder."""
    places = defaultdict(list)
    for place, each in enumerate(examples):
        if each.group and each.basis is basis:
            places[each.group].append(place)
    return list(places.values())
