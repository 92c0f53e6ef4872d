"""The default classifier: wording, speaker, history and ties add up to one log odds of spam."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from imapsort.learn import calibration, packing
from imapsort.learn.calibration import BUILT_IN_SAY
from imapsort.learn.classifiers import NO_TIES, Caution, Evidence, Label, Opinion, Thresholds, Ties
from imapsort.learn.features import Fields, extract
from imapsort.learn.history import History
from imapsort.learn.kind import kinds_of
from imapsort.learn.prior import built_in
from imapsort.learn.speaker.facts import Fact
from imapsort.learn.speaker.observation import observe
from imapsort.learn.speaker.places import home_of
from imapsort.learn.wording import Inputs, Scores, Wording
from imapsort.mail.message import Authenticity, Message

_REPLIES_TO_USER = -6.0
_WROTE_TO_DOMAIN = -3.0

# A rescue, or a label that the model flatly contradicts, may be a slip of the mouse. It is learned
# with restraint, so that it changes little but the opinion of mail like it.
_SURPRISE = 4.0
_RESTRAINT = {Label.HAM: 1.0, Label.SPAM: 0.85}
# A verdict is repeated until its message scores this, so that the next like it is sorted rightly.
_GOALS = {Label.HAM: 1.0, Label.SPAM: 7.0}
_VERDICT_MARGINS = range(4, 36, 4)
_REVISION_MARGIN = 1.0

_WEAKEST_REASON = 0.3
_WORDS_SHOWN = 12
# Each stage takes this many messages in a row, and so stays in the processor's cache.
_AT_ONCE = 64


class _Case(NamedTuple):
    """A message as the classifier sees it now."""

    message: Message
    facts: dict[Fact, str]
    inputs: Inputs
    ties: Ties = NO_TIES


class Ensemble:
    def __init__(self) -> None:
        self._wording = Wording(built_in())
        self._history = History()

    def assess(
        self, messages: Sequence[Message], ties: Sequence[Ties] | None = None
    ) -> list[Opinion]:
        ties = ties or [NO_TIES] * len(messages)
        opinions: list[Opinion] = []
        for start in range(0, len(messages), _AT_ONCE):
            some = messages[start : start + _AT_ONCE]
            facts, features = list(map(observe, some)), list(map(extract, some))
            inputs = list(map(self._wording.inputs, features))
            cases = map(_Case, some, facts, inputs, ties[start : start + _AT_ONCE])
            opinions += (self._opinion(it)._replace(kinds=kinds_of(it.message)) for it in cases)
        return opinions

    def score(self, message: Message) -> float:
        return self.assess([message])[0].score

    def thresholds(self, caution: Caution) -> Thresholds:
        return calibration.thresholds(caution)

    def learn(
        self, message: Message, label: Label, *, verdict: bool = False, warily: bool = False
    ) -> None:
        case, is_spam = self._case(message), label is Label.SPAM
        sign = 1 if is_spam else -1
        is_rescue = verdict and not is_spam
        may_be_slip = warily or is_rescue or sign * self._opinion(case).score < -_SURPRISE
        self._wording.step(case.inputs, is_spam, 0.0, _RESTRAINT[label] if may_be_slip else 0.0)
        self._count(case, is_spam, 1)
        for margin in _VERDICT_MARGINS if verdict else ():
            case = case._replace(inputs=self._wording.inputs(case.inputs.buckets))
            if sign * (self._opinion(case).score - _GOALS[label]) >= 0:
                break
            self._wording.step(case.inputs, is_spam, margin, _RESTRAINT[label])

    def revise(self, message: Message, label: Label) -> None:
        inputs = self._wording.inputs(extract(message))
        self._wording.step(inputs, label is Label.SPAM, _REVISION_MARGIN, 0.0)

    def unlearn(self, message: Message, label: Label) -> None:
        """Exact for the counts. The regressions keep a trace until the model is rebuilt."""
        self._count(self._case(message), label is Label.SPAM, -1)

    def evidence(self, message: Message, ties: Ties = NO_TIES) -> list[Evidence]:
        """The reasons about the sender, the most telling words, and then the rest in two rows."""
        case, wording = self._case(message)._replace(ties=ties), self._wording
        say = self._learned_say(wording.scores(case.inputs), message)
        known, learned = wording.shares(case.inputs)
        words = Fields.of(message).credit(case.inputs.buckets, BUILT_IN_SAY * known + say * learned)
        telling = dict(_weightiest_first(words)[:_WORDS_SHOWN])
        rows = [
            *(
                Evidence("sender", *each)
                for each in _weightiest_first(dict(self._about_sender(case)))
            ),
            *(Evidence("text", *each) for each in telling.items()),
            Evidence("wording", "the other words", sum(words.values()) - sum(telling.values())),
        ]
        rest = self._opinion(case).score - sum(row.weight for row in rows)
        return [*rows, Evidence("rest", "how it was built and sent", rest)]

    def dump(self) -> bytes:
        return packing.pack([*self._history.arrays(), *self._wording.arrays()])

    def restore(self, dumped: bytes | memoryview) -> None:
        (good, spam, *wording), _ = packing.unpack(dumped)
        self._history.restore([good, spam])
        self._wording.restore(wording)

    def _case(self, message: Message) -> _Case:
        return _Case(message, observe(message), self._wording.inputs(extract(message)))

    def _count(self, case: _Case, is_spam: bool, change: int) -> None:
        self._wording.count(case.inputs.buckets, is_spam, change)
        self._history.count(case.message, case.facts, is_spam, change)

    def _opinion(self, case: _Case) -> Opinion:
        scores = self._wording.scores(case.inputs)
        say = self._learned_say(scores, case.message)
        known, learned = BUILT_IN_SAY * scores.built_in, say * scores.learned
        weights = dict(self._about_sender(case))
        score = calibration.start(case.message) + sum(weights.values()) + known + learned
        facts = sum(self._wording.prior.facts[fact] for fact in case.facts)
        built_in = calibration.start(case.message) + facts + known
        return Opinion(score, _reasons(score, weights, known, learned), built_in)

    def _learned_say(self, scores: Scores, message: Message) -> float:
        return calibration.learned_say(scores, self._wording.goods, self._wording.spams, message)

    def _about_sender(self, case: _Case) -> Iterator[tuple[str, float]]:
        """Each reason, and its weight."""
        goods = self._wording.goods
        for fact, about in case.facts.items():
            weight = self._wording.prior.facts[fact]
            if weight > 0:
                # What is usual in this mailbox, as forgery is behind a forwarder, is no sign.
                weight *= (1 - self._history.good_mail_with(fact) / (goods + 20)) ** 4
            yield fact.wording.format(about), weight
        yield from self._history.weigh(case.message)
        if case.message.authenticity is not Authenticity.FORGED:
            if case.ties.replies_to_user:
                yield "a reply in a thread that you wrote in", _REPLIES_TO_USER
            if case.ties.wrote_to_domain and not (home := home_of(case.message)).is_open:
                yield f"you have written to someone at {home.site}", _WROTE_TO_DOMAIN


def _reasons(
    score: float, about_sender: dict[str, float], known: float, learned: float
) -> tuple[str, ...]:
    """What a person can check comes first. The wording is named once, by its weightier part."""
    side = math.copysign(1, score)
    facts = [text for text, it in _weightiest_first(about_sender) if side * it > _WEAKEST_REASON]
    if side * (known + learned) <= _WEAKEST_REASON:
        return tuple(facts[:3])
    if side * known > side * learned:
        likeness = "common spam" if side > 0 else "ordinary mail"
    else:
        likeness = "spam that you have had" if side > 0 else "your good mail"
    return (*facts[:2], f"worded like {likeness}")


def _weightiest_first(weights: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda each: -abs(each[1]))
