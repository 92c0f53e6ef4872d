"""The default classifier: the built-in witness and the mailbox's own add up to one log odds."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import mul
from typing import NamedTuple

from imapsort.learn import calibration, claims, packing
from imapsort.learn.calibration import Signals, Slopes
from imapsort.learn.classifiers import (
    NO_TIES,
    Caution,
    Evidence,
    Kinds,
    Label,
    Opinion,
    Thresholds,
    Ties,
)
from imapsort.learn.features import ENGLISH, Features, parts
from imapsort.learn.history import History, Past
from imapsort.learn.kind import kinds_of
from imapsort.learn.prior import Values, built_in
from imapsort.learn.speaker.facts import FROM_LISTS, Fact, SpeakerFacts, counted
from imapsort.learn.speaker.observation import observe
from imapsort.learn.wording import Inputs, Wording
from imapsort.mail.message import Authenticity, Message

# Half of what a message shares with the other class is left alone, so that a run of one class does
# not move all scores. A rescue may be a slip of the mouse, and leaves all of it alone.
_PROJECTION, _RESCUE_PROJECTION = 0.5, 1.0

# In log odds.
_MOST_BY_ONE_ENTRY = 2.4  # a lone fact from a list makes a close call, but does not junk
_WEAKEST_REASON = 0.3
_MAY_BE_MOVED = calibration.thresholds(Caution.EAGER).unsure
_ORIGINS = ("this sender", "this sender's domain")
_WORDS_SHOWN, _HEADERS_SHOWN = 12, 3
# Each stage takes this many messages in a row, and so stays in the processor's cache.
_AT_ONCE = 64


class _Case(NamedTuple):
    """A message as the classifier sees it now."""

    message: Message
    facts: SpeakerFacts
    features: Features
    kinds: Kinds
    inputs: Inputs
    learned: list[float]
    past: Past
    ties: Ties


class _Sum(NamedTuple):
    """A score and its parts."""

    score: float
    built_in: float
    signals: Signals
    slopes: Slopes
    about_sender: dict[str, float]
    wording: float


class Ensemble:
    def __init__(self) -> None:
        self._tables, self._weights = built_in()
        self._fact_weights = {fact: self._weights.facts[fact.name] for fact in Fact}
        self._wording = Wording(self._tables)
        self._history = History()

    def assess(
        self, messages: Sequence[Message], ties: Sequence[Ties] | None = None
    ) -> list[Opinion]:
        return list(map(self._opinion, self._cases(messages, ties)))

    def score(self, message: Message) -> float:
        return self._sum(*self._cases([message])).score

    def signals(self, messages: Sequence[Message]) -> list[Signals]:
        """What the calibration is fitted on."""
        return [self._sum(case).signals for case in self._cases(messages)]

    def thresholds(self, caution: Caution) -> Thresholds:
        return calibration.thresholds(caution)

    def learn(self, message: Message, label: Label, *, verdict: bool = False) -> None:
        features, is_spam = Features(message), label is Label.SPAM
        projection = _RESCUE_PROJECTION if verdict and not is_spam else _PROJECTION
        self._wording.step(self._inputs(message, features), is_spam, projection)
        self._count(message, features, is_spam, 1)

    def revise(self, message: Message, label: Label) -> None:
        self._wording.step(
            self._inputs(message, Features(message)), label is Label.SPAM, _PROJECTION
        )

    def unlearn(self, message: Message, label: Label) -> None:
        """Exact for the counts. The regressions keep a trace until the model is rebuilt."""
        self._count(message, Features(message), label is Label.SPAM, -1)

    def evidence(self, message: Message, ties: Ties = NO_TIES) -> list[Evidence]:
        """The reasons about the sender, the most telling words and headers, and then the rest."""
        (case,) = self._cases([message], [ties])
        found = self._sum(case)
        shares = self._shares(case, found.slopes)
        words = islice(case.features.telling_words(shares, for_spam=False), _WORDS_SHOWN)
        headers = _weightiest_first(case.features.by_header(shares))[:_HEADERS_SHOWN]
        rows = [Evidence("sender", *each) for each in _weightiest_first(found.about_sender)]
        rows += [Evidence("text", *each) for each in words]
        rows += [Evidence("header", *each) for each in headers]
        start = found.score - found.wording - sum(found.about_sender.values())
        others = found.score - start - sum(row.weight for row in rows)
        return [
            *rows,
            Evidence("wording", "the other words and headers", others),
            Evidence("rest", "the odds to start with, in this mailbox", start),
        ]

    def dump(self) -> bytes:
        return packing.pack([*self._history.arrays(), *self._wording.arrays()])

    def restore(self, dumped: bytes | memoryview) -> None:
        (good, spam, *wording), _ = packing.unpack(dumped)
        self._history.restore([good, spam])
        self._wording.restore(wording)

    def _cases(
        self, messages: Sequence[Message], ties: Sequence[Ties] | None = None
    ) -> Iterator[_Case]:
        ties = ties or [NO_TIES] * len(messages)
        for start in range(0, len(messages), _AT_ONCE):
            some = messages[start : start + _AT_ONCE]
            facts, kinds = [counted(observe(each)) for each in some], list(map(kinds_of, some))
            pasts, features = list(map(self._history.past, some, kinds)), list(map(Features, some))
            inputs = list(map(self._inputs, some, features))
            learned = list(map(self._wording.scores, inputs))
            tied = ties[start : start + _AT_ONCE]
            yield from map(_Case, some, facts, features, kinds, inputs, learned, pasts, tied)

    def _inputs(self, message: Message, features: Features) -> Inputs:
        """Until good mail has come in a language, spam is all that the mailbox knows of it.

        So its everyday words are not read, and of an authenticated sender's mail nothing is.
        """
        buckets = features.whole
        if not self._history.knows_language(features.language):
            is_authentic = message.authenticity is Authenticity.AUTHENTIC
            buckets = buckets[:0] if is_authentic else features.neutral()
        return self._wording.inputs(buckets, self._tables.scores(features.whole))

    def _count(self, message: Message, features: Features, is_spam: bool, change: int) -> None:
        self._wording.count(features.whole, is_spam, change)
        if is_spam:
            self._history.count_spam(message, change)
        else:
            facts, kind = counted(observe(message)), kinds_of(message).likeliest
            self._history.count_good(message, facts, kind, features.language, change)

    def _sum(self, case: _Case) -> _Sum:
        message, facts, features, _, inputs, learned, past, ties = case
        intercept, *of_parts = self._weights.of_wording(message, features.language)
        wording = sum(map(mul, of_parts, inputs.offsets))
        weights = {fact: self._fact_weights[fact] for fact in facts}
        built_in = intercept + wording + sum(weights.values())
        for fact, weight in weights.items():
            if weight > 0:
                weights[fact] *= claims.unexcused(
                    fact, past, ties, self._history, self._wording.goods
                )

        signals = self._signals(case, intercept + wording + sum(weights.values()))
        slopes = calibration.slopes(signals, self._weights.calibration)
        about = {fact.phrase.format(facts[fact]): slopes.built_in * weights[fact] for fact in facts}
        for origin, ratio, slope in zip(_ORIGINS, past.log_ratios, slopes.origins, strict=True):
            if ratio:
                what = "spam" if ratio > 0 else "good mail"
                about[f"{what} has come from {origin} before"] = slope * ratio
        if past.answers_kept_mail:
            about["a reply to mail that you kept"] = slopes.answers_kept_mail

        added = dict(claims.of_ties(message, ties))
        if claim := claims.unearned(message, facts, past, ties, self._history):
            added[claim] = max(claims.UNEARNED - slopes.score - sum(added.values()), 0)
        wording = slopes.built_in * wording + sum(map(mul, slopes.learned, learned))
        score = slopes.score + sum(added.values())
        accusing = [fact for fact in facts if weights[fact] > 0]
        if len(accusing) == 1 and (fact := accusing[0]) in FROM_LISTS:
            phrase = fact.phrase.format(facts[fact])
            excess = min(max(score - _MOST_BY_ONE_ENTRY, 0), about[phrase])
            about[phrase], score = about[phrase] - excess, score - excess
        return _Sum(score, built_in, signals, slopes, about | added, wording)

    def _signals(self, case: _Case, built_in: float) -> Signals:
        past, features = case.past, case.features
        knows_language = self._history.knows_language(features.language)
        # Only in English has the built-in knowledge enough good mail to call a word strange.
        can_tell = knows_language and features.language == ENGLISH
        return Signals(
            built_in,
            case.learned,
            self._wording.strange_share(features.words) if can_tell else 0.0,
            past.log_ratios,
            past.answers_kept_mail,
            self._wording.goods,
            self._wording.spams,
            past.kind_is_familiar,
            knows_language,
            case.message.authenticity is Authenticity.AUTHENTIC,
            past.is_bare,
        )

    def _shares(self, case: _Case, slopes: Slopes) -> Values:
        """Each feature's share of the score."""
        _, *of_parts = self._weights.of_wording(case.message, case.features.language)
        buckets = case.features.whole
        shares = self._tables.weights.take(buckets)
        for part, weight in zip(parts(buckets), of_parts, strict=True):
            shares[part] *= slopes.built_in * weight / math.sqrt(part.stop - part.start + 1)
        is_whole = case.inputs.buckets is buckets
        places = slice(None) if is_whole else buckets.searchsorted(case.inputs.buckets)
        shares[places] += self._wording.shares(case.inputs, slopes.learned)
        return shares

    def _opinion(self, case: _Case) -> Opinion:
        """The facts come first, and the wording is named once."""
        found = self._sum(case)
        side = 1 if found.score > _MAY_BE_MOVED else -1
        weighed = _weightiest_first(found.about_sender)
        reasons = [text for text, weight in weighed if side * weight > _WEAKEST_REASON][:3]
        if side * found.wording > _WEAKEST_REASON:
            reasons[2:] = [self._like_spam(case, found) if side > 0 else "worded like good mail"]
        return Opinion(found.score, tuple(reasons), found.built_in, case.kinds)

    def _like_spam(self, case: _Case, found: _Sum) -> str:
        shares = self._shares(case, found.slopes)
        found_words = case.features.telling_words(shares, for_spam=True)
        if words := list(islice((word for word, _ in found_words if len(word.encode()) > 4), 3)):
            return f"words common in spam: {', '.join(words)}"
        headers = case.features.by_header(shares)
        return f"like spam in its {max(headers, key=headers.__getitem__)}"


def _weightiest_first(weights: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda each: -abs(each[1]))
