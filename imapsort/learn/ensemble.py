"""The default classifier: the built-in witness and the mailbox's own add up to one log odds."""

import math
from collections.abc import Iterator, Sequence
from operator import mul
from typing import NamedTuple

from imapsort.learn import calibration, packing
from imapsort.learn.calibration import FEW, Signals, Slopes
from imapsort.learn.classifiers import (
    NO_TIES,
    Caution,
    Evidence,
    Kind,
    Kinds,
    Label,
    Opinion,
    Thresholds,
    Ties,
)
from imapsort.learn.features import ENGLISH, Features, parts
from imapsort.learn.history import History, origins
from imapsort.learn.kind import kinds_of
from imapsort.learn.prior import Values, built_in
from imapsort.learn.speaker.facts import Fact, Facts, Topic, counted
from imapsort.learn.speaker.observation import observe, resender_of
from imapsort.learn.speaker.places import home_of, place
from imapsort.learn.wording import Inputs, Wording
from imapsort.mail.message import Authenticity, Message

# In log odds. No corpus has a Sent folder to fit the first two on.
_REPLIES_TO_USER = -6.0
_WROTE_TO_DOMAIN = -3.0
_UNEARNED_TRUST = 1.4  # the least that such mail scores: a close call, at any caution
_WEAKEST_REASON = 0.3

# Half of what a message shares with the other class is left alone, so that a run of one class does
# not move all scores. A rescue may be a slip of the mouse, and leaves all of it alone.
_PROJECTION, _RESCUE_PROJECTION = 0.5, 1.0

_WORDS_SHOWN = 12
# Each stage takes this many messages in a row, and so stays in the processor's cache.
_AT_ONCE = 64


class _Case(NamedTuple):
    """A message as the classifier sees it now."""

    message: Message
    facts: Facts
    features: Features
    kinds: Kinds
    inputs: Inputs
    ties: Ties


class _Sum(NamedTuple):
    """A score and its parts."""

    score: float
    built_in: float
    slopes: Slopes
    about_sender: dict[str, float]
    wording: float


class Ensemble:
    def __init__(self) -> None:
        self._tables, self._weights = built_in()
        self._wording = Wording(self._tables)
        self._history = History()

    def assess(
        self, messages: Sequence[Message], ties: Sequence[Ties] | None = None
    ) -> list[Opinion]:
        return list(map(self._opinion, self._cases(messages, ties)))

    def score(self, message: Message) -> float:
        return self._sum(self._case(message)).score

    def signals(self, messages: Sequence[Message]) -> list[Signals]:
        """What the calibration is fitted on."""
        return list(map(self._signals, self._cases(messages, None)))

    def thresholds(self, caution: Caution) -> Thresholds:
        return calibration.thresholds(caution)

    def learn(
        self, message: Message, label: Label, *, verdict: bool = False, warily: bool = False
    ) -> None:
        case, is_spam = self._case(message), label is Label.SPAM
        is_rescue = verdict and not is_spam
        self._wording.step(case.inputs, is_spam, _RESCUE_PROJECTION if is_rescue else _PROJECTION)
        self._count(case, is_spam, 1)

    def revise(self, message: Message, label: Label) -> None:
        self._wording.step(self._inputs(Features(message)), label is Label.SPAM, _PROJECTION)

    def unlearn(self, message: Message, label: Label) -> None:
        """Exact for the counts. The regressions keep a trace until the model is rebuilt."""
        self._count(self._case(message), label is Label.SPAM, -1)

    def evidence(self, message: Message, ties: Ties = NO_TIES) -> list[Evidence]:
        """The reasons about the sender, the most telling words and headers, and then the rest."""
        case = self._case(message, ties)
        found = self._sum(case)
        words, headers = case.features.credit(self._shares(case, found.slopes))
        rows = [Evidence("sender", *each) for each in _weightiest_first(found.about_sender)]
        rows += [Evidence("text", *each) for each in _weightiest_first(words)[:_WORDS_SHOWN]]
        rows += [Evidence("header", *each) for each in _weightiest_first(headers)[:3]]
        start = found.score - found.wording - sum(found.about_sender.values())
        rest = found.score - start - sum(row.weight for row in rows)
        return [
            *rows,
            Evidence("wording", "the other words and headers", rest),
            Evidence("rest", "the odds before any evidence", start),
        ]

    def dump(self) -> bytes:
        return packing.pack([*self._history.arrays(), *self._wording.arrays()])

    def restore(self, dumped: bytes | memoryview) -> None:
        (good, spam, *wording), _ = packing.unpack(dumped)
        self._history.restore([good, spam])
        self._wording.restore(wording)

    def _cases(self, messages: Sequence[Message], ties: Sequence[Ties] | None) -> Iterator[_Case]:
        ties = ties or [NO_TIES] * len(messages)
        for start in range(0, len(messages), _AT_ONCE):
            some = messages[start : start + _AT_ONCE]
            facts, kinds = [counted(observe(each)) for each in some], list(map(kinds_of, some))
            features = list(map(Features, some))
            inputs = list(map(self._inputs, features))
            yield from map(_Case, some, facts, features, kinds, inputs, ties[start:])

    def _case(self, message: Message, ties: Ties = NO_TIES) -> _Case:
        return next(self._cases([message], [ties]))

    def _inputs(self, features: Features) -> Inputs:
        """Until a language is familiar from good mail, nothing is learned of its everyday words."""
        buckets = features.whole if self._knows(features) else features.neutral
        return self._wording.inputs(buckets, self._tables.scores(features.whole))

    def _count(self, case: _Case, is_spam: bool, change: int) -> None:
        message, names = case.message, origins(case.message)
        if not is_spam:
            names += [f"language {case.features.language}", f"kind {case.kinds.likeliest}"]
            names += [f"fact {fact.name}" for fact in case.facts]
            names += [f"relay {resender_of(message)}", f"message {message.message_id}"]
            names += [] if message.sender else ["no sender"]
        self._history.count(names, is_spam, change)
        self._wording.count(case.features.whole, is_spam, change)

    def _signals(self, case: _Case) -> Signals:
        message, history = case.message, self._history
        of_kind = (history.goods(f"kind {kind}") for kind in Kind)
        is_english, is_familiar = case.features.language == ENGLISH, self._knows(case.features)
        # Only in English has the built-in knowledge enough good mail to call a word strange.
        strange = is_english and is_familiar and self._wording.strange_share(case.features.words)
        return Signals(
            self._built_in(case) - sum(self._excuses(case).values()),
            self._wording.scores(case.inputs),
            strange,
            case.inputs.spam_share,
            [history.log_ratio(name) if name else 0.0 for name in origins(message)],
            self._answers_kept_mail(message),
            self._wording.goods,
            self._wording.spams,
            sum(map(mul, case.kinds, (goods / (goods + FEW) for goods in of_kind))),
            is_familiar,
            is_english,
            message.authenticity is Authenticity.AUTHENTIC,
            not message.sender and history.goods("no sender") > self._wording.goods / 2,
        )

    def _knows(self, features: Features) -> bool:
        """Whether this mailbox has good mail in the language."""
        return self._history.goods(f"language {features.language}") >= FEW / 2

    def _stack(self, case: _Case) -> list[float]:
        is_english = case.features.language == ENGLISH
        return self._weights.english if is_english else self._weights.other_languages

    def _built_in(self, case: _Case) -> float:
        intercept, *weights = self._stack(case)
        facts = sum(self._weights.facts[fact.name] for fact in case.facts)
        return intercept + facts + sum(map(mul, weights, case.inputs.offsets))

    def _answers_kept_mail(self, message: Message) -> bool:
        return any(self._history.goods(f"message {each}") for each in message.references[-3:])

    def _excuses(self, case: _Case) -> dict[Fact, float]:
        """How much of each fact's weight for spam this mailbox takes back.

        What is usual in its good mail, as forgery is behind a forwarder, is no sign.
        """
        excuses, goods = {}, self._wording.goods
        for fact in case.facts:
            if (weight := self._weights.facts[fact.name]) > 0:
                usual = self._history.goods(f"fact {fact.name}") / (goods + FEW)
                is_earned = fact.topic is Topic.AUDIENCE and self._is_in_kept_company(case)
                excuses[fact] = weight if is_earned else weight * (1 - (1 - usual) ** 4)
        return excuses

    def _is_in_kept_company(self, case: _Case) -> bool:
        message = case.message
        is_from_kept = any(map(self._history.goods, filter(None, origins(message))))
        return is_from_kept or case.ties.replies_to_user or self._answers_kept_mail(message)

    def _sum(self, case: _Case) -> _Sum:
        signals, excuses = self._signals(case), self._excuses(case)
        slopes = calibration.slopes(signals, self._weights.calibration)
        about_sender = {
            fact.phrase.format(about): slopes.built_in
            * (self._weights.facts[fact.name] - excuses.get(fact, 0))
            for fact, about in case.facts.items()
        }
        about_sender |= self._from_mailbox(case, signals, slopes)
        wording = slopes.built_in * sum(map(mul, self._stack(case)[1:], case.inputs.offsets))
        wording += sum(map(mul, slopes.learned, signals.learned))
        ties = dict(_from_ties(case))
        about_sender |= ties
        score = slopes.score + sum(ties.values())
        if claim := self._unearned_claim(case):
            about_sender[claim] = max(_UNEARNED_TRUST - score, 0)
            score += about_sender[claim]
        return _Sum(score, signals.built_in + sum(excuses.values()), slopes, about_sender, wording)

    def _from_mailbox(
        self, case: _Case, signals: Signals, slopes: Slopes
    ) -> Iterator[tuple[str, float]]:
        """Each reason that this mailbox's history gives, and its weight."""
        sources = ("this sender", "this sender's domain", "this list")
        for source, ratio, slope in zip(sources, signals.origins, slopes.origins, strict=True):
            if ratio:
                what = "spam" if ratio > 0 else "good mail"
                yield f"{what} has come from {source} before", slope * ratio
        if signals.answers_kept_mail:
            yield "a reply to mail that you kept", slopes.answers_kept_mail

    def _unearned_claim(self, case: _Case) -> str:
        """Why mail that borrows a trusted form is a close call however it is worded, or ""."""
        if case.ties.bounces_unsent_mail:
            return "a delivery report on mail that you never sent"
        if Fact.OWN_LIST in case.facts and not self._is_in_kept_company(case):
            return "from a list whose posts you have never kept"
        relay = resender_of(case.message)
        if not relay or self._history.goods(f"relay {relay}"):
            return ""
        if Fact.SERVICE in case.facts or (Fact.WELL_KNOWN in case.facts and place(relay).is_hosted):
            return f"passed on to you by {relay}, which has never brought you good mail"
        return ""

    def _shares(self, case: _Case, slopes: Slopes) -> Values:
        """Each feature's share of the score."""
        buckets = case.features.whole
        shares = self._tables.weights.take(buckets)
        for part, weight in zip(parts(buckets), self._stack(case)[1:], strict=True):
            shares[part] *= slopes.built_in * weight / math.sqrt(part.stop - part.start + 1)
        learned = self._wording.shares(case.inputs, slopes.learned)
        is_whole = len(learned) == len(buckets)
        shares[slice(None) if is_whole else buckets.searchsorted(case.inputs.buckets)] += learned
        return shares

    def _opinion(self, case: _Case) -> Opinion:
        """What a person can check comes first, and the wording is named once."""
        found = self._sum(case)
        side = 1 if found.score > calibration.thresholds(Caution.EAGER).unsure else -1
        weighed = _weightiest_first(found.about_sender)
        reasons = [text for text, weight in weighed if side * weight > _WEAKEST_REASON][:3]
        if side * found.wording > _WEAKEST_REASON:
            reasons[2:] = [self._spam_wording(case, found) if side > 0 else "worded like good mail"]
        return Opinion(found.score, tuple(reasons), found.built_in, case.kinds)

    def _spam_wording(self, case: _Case, found: _Sum) -> str:
        shares = self._shares(case, found.slopes)
        if words := case.features.telling_words(shares):
            return f"words common in spam: {', '.join(words)}"
        ((header, _), *_) = sorted(case.features.credit(shares)[1].items(), key=lambda it: -it[1])
        return f"like spam in its {header}"


def _from_ties(case: _Case) -> Iterator[tuple[str, float]]:
    if case.message.authenticity is not Authenticity.FORGED:
        if case.ties.replies_to_user:
            yield "a reply in a thread that you wrote in", _REPLIES_TO_USER
        if case.ties.wrote_to_domain and not (home := home_of(case.message)).is_open:
            yield f"you have written to someone at {home.site}", _WROTE_TO_DOMAIN


def _weightiest_first(weights: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda each: -abs(each[1]))
