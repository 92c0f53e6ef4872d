"""A forecast: what the sorter does with the user's latest mail, having learned the earlier."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from imapsort.actions import outlook
from imapsort.engine.assess import assess
from imapsort.engine.progress import Progress
from imapsort.learn.classifiers import Classifier, Label, interleave
from imapsort.learn.examples import Basis, Example, LeftOut
from imapsort.learn.filing.placed import STAY, FolderResult
from imapsort.learn.filing.trial import trial
from imapsort.learn.model import Model
from imapsort.learn.speaker.identity import speaker_of
from imapsort.rules.decide import Policy
from imapsort.rules.facts import Record
from imapsort.rules.moves import Action
from imapsort.rules.plan import plan
from imapsort.store.state import State

BETWEEN_CORRECTIONS = 25
ENOUGH_SPAM = 10  # that came to INBOX, to leave the provider's catch out of the count
REPEATS_TESTED = 50  # at least
LEAST_FOR_FILING = 10  # messages in a folder
MOST_FOR_FILING = 2500


class Effort(NamedTuple):
    """Of each class, how many are learned first and how many are tested, at most."""

    learned: int
    tested: int


THOROUGH, QUICK = Effort(1000, 600), Effort(250, 200)


class SortedExample(NamedTuple):
    example: Example
    score: float
    action: Action | None


@dataclass
class Backtest:
    learned_first: int
    spam_met: int
    past_provider: bool  # the spam in `trials` is what the provider let through
    trials: list[SortedExample] = field(default_factory=list)
    doubted: list[SortedExample] = field(default_factory=list)  # their labels may well be wrong

    def of(self, label: Label, *actions: Action, doubted: bool = False) -> list[SortedExample]:
        pool = self.doubted if doubted else self.trials
        found = [each for each in pool if each.example.label is label]
        return [each for each in found if each.action in actions] if actions else found

    def expected(self, label: Label) -> outlook.Outlook | None:
        junked, tested = len(self.of(label, Action.MOVED)), len(self.of(label))
        if not tested:
            return None
        if label is Label.HAM:
            return outlook.for_good_mail(junked, tested)
        doubted = len(self.of(label, doubted=True))
        return outlook.for_spam(
            junked, tested, doubted=doubted, met=self.spam_met, past_provider=self.past_provider
        )


def backtest(state: State, progress: Progress, effort: Effort = THOROUGH) -> Backtest:
    """The later half of each class is tested, since Junk seldom goes back as far as good mail.

    Spam that imapsort moved has no label. It is tested too, or only the hard spam would be.
    """
    left_out, own = state.review.left_out(), state.examples.all(shared=False)
    moved = sorted(state.review.left_where_we_put_them(), key=lambda each: each.arrived)
    ours = {
        each.key: Example(each.key, message, Label.SPAM, Basis.GUESS, each.arrived, each.arrived)
        for each in moved[-2 * effort.tested :]
        if (message := state.ledger.message(each.key))
    }
    doubted = {key for key, why in left_out.items() if not LeftOut(why).is_believed}
    doubted |= {each.key for each in moved if not each.facts.last_in_junk}
    good, spam = (_latest([*own, *ours.values()], label, left_out, effort) for label in Label)
    tested = interleave(good, spam)
    known = state.examples.all() if state.group else own
    earlier = _before(tested, own, known, effort)
    model = Model.build(
        state.account.recipe, earlier, lambda *done: progress("Learning", *done)
    ).model

    believed_spam = {each.key for each in spam} - doubted
    let_through = believed_spam & state.review.came_to_inbox()
    met = sum(each.label is Label.SPAM for each in known) + len(moved)
    result = Backtest(len(earlier), met, past_provider=len(let_through) >= ENOUGH_SPAM)
    providers_catch = believed_spam - let_through if result.past_provider else set()
    for start in range(0, len(tested), BETWEEN_CORRECTIONS):
        progress("Replaying", start, len(tested))
        lessons = []
        for found in _sort(state, model.classifier, tested[start : start + BETWEEN_CORRECTIONS]):
            example = found.example
            if example.key in doubted:
                result.doubted.append(found)
            elif example.key in providers_catch:
                lessons.append(example)
            else:
                result.trials.append(found)
                if (found.action is Action.MOVED) != (example.label is Label.SPAM):
                    lessons.append(example._replace(basis=Basis.VERDICT))  # the user corrects it
                elif example.key not in ours:
                    lessons.append(example)
        model.update(lessons)
    return result


def _sort(state: State, classifier: Classifier, batch: Sequence[Example]) -> list[SortedExample]:
    """As a pass would, with the senders standing as they did then."""
    messages = [each.message for each in batch]
    mail = [
        (
            Record(
                each.key,
                each.arrived,
                message.sender,
                message.authenticity,
                speaker=speaker_of(message).key,
            ),
            message,
        )
        for each, message in zip(batch, messages, strict=True)
    ]
    before = min(each.arrived for each in batch)
    cases = assess(state, classifier, mail, {}, before, before=before)
    decisions = plan(cases, Policy(unsure="unsure")).decisions
    return [
        SortedExample(example, case.assessment.opinion.score, decision.action)
        for example, case, decision in zip(batch, cases, decisions, strict=True)
    ]


def _before(
    tested: Sequence[Example], own: Sequence[Example], known: Sequence[Example], effort: Effort
) -> list[Example]:
    """What is learned first: the account's earlier mail, and its group's."""
    held_out, own_keys = {each.key for each in tested}, {each.key for each in own}
    earlier = []
    for label in Label:
        start = min((each.arrived for each in tested if each.label is label), default=math.inf)
        earlier += [
            each
            for each in known
            if each.label is label
            and each.key not in held_out
            and (each.arrived <= start or each.key not in own_keys)
        ][-effort.learned :]
    return earlier


def filing_forecast(state: State) -> dict[str, FolderResult]:
    """By name, how well each of the user's folders could be filed into."""
    everything, _ = state.examples.placed(None)
    placed = sorted(everything, key=lambda each: each.arrived)[-MOST_FOR_FILING:]
    sizes = Counter(each.folder for each in placed)
    names = state.memos.folders.get().kept
    folders = {name for name, size in sizes.items() if size >= LEAST_FOR_FILING and name in names}
    if not folders:
        return {}
    found = trial(
        [each if each.folder in folders else replace(each, folder=STAY) for each in placed]
    )
    return {names[name]: result for name, result in found.items() if name != STAY}


def _latest(
    examples: Sequence[Example], label: Label, left_out: dict[bytes, str], effort: Effort
) -> list[Example]:
    """A flood's repeats make up no more than half, or they would flatter the result."""
    ranked = sorted(
        (each for each in examples if each.label is label), key=lambda each: each.arrived
    )
    repeats = [each.key for each in ranked if left_out.get(each.key) == LeftOut.REPEAT]
    surplus = set(repeats[: -max(len(ranked) - len(repeats), REPEATS_TESTED)])
    ranked = [each for each in ranked if each.key not in surplus]
    return ranked[-min(math.ceil(len(ranked) / 2), effort.tested) :]
