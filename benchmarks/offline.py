"""A mailbox simulated without a server: a filter learns what is there, and judges what arrives."""

import contextlib
import itertools
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.bogofilter import Bogofilter
from benchmarks.corpus import Sample
from imapsort.config.settings import Account
from imapsort.engine.assess import assess
from imapsort.learn.classifiers import Caution, Label, Recipe
from imapsort.learn.model import Model
from imapsort.learn.speaker.identity import speaker_of
from imapsort.rules.decide import Policy, decide
from imapsort.rules.facts import By, Facts, Mark, Place, Record, Step
from imapsort.rules.moves import Action
from imapsort.store.state import State, open_state

SECONDS_APART = 1800

Tally = Counter[str]


class Outcome(NamedTuple):
    sample: Sample
    score: float
    junked: bool
    set_aside: bool = False  # would be, with an `unsure` folder


def tally(outcomes: Sequence[Outcome]) -> Tally:
    counts: Tally = Counter()
    for each in outcomes:
        counts[each.sample.label] += 1
        counts[f"{each.sample.label} junked"] += each.junked
        counts[f"{each.sample.label} set aside"] += each.set_aside
    return counts


def summary(counts: Tally) -> str:
    caught = counts["spam junked"] / counts["spam"]
    return f"{caught:.1%}, {counts['ham junked']} of {counts['ham']:,}"


class Own:
    """imapsort's ledger, choice of examples and decision, as a pass drives them."""

    def __init__(self, state: State, existing: Sequence[Sample]) -> None:
        self._state, self._serials = state, itertools.count(1)
        self._arrived: dict[Path, Record] = {}
        self._store(
            [
                (_then(self._arrive(each), Place.JUNK if each.is_spam else Place.INBOX), each)
                for each in existing
            ]
        )
        self.rebuild()

    def rebuild(self) -> None:
        examples, recipe = self._state.examples, self._state.account.recipe
        self.model, left_out, _ = Model.build(recipe, examples.all(), lambda done, total: None)
        examples.mark_checked(examples.revision(), left_out, everything=True)

    def judge(self, samples: Sequence[Sample]) -> list[Outcome]:
        mail = [(_then(self._arrive(each), Place.INBOX), each.message) for each in samples]
        self._arrived = {each.path: it for each, (it, _) in zip(samples, mail, strict=True)}
        outcomes = []
        for sample, case in zip(
            samples, assess(self._state, self.model.classifier, mail, {}, 0), strict=True
        ):
            action, opinion = decide(case, Policy(unsure="Unsure")).action, case.assessment.opinion
            outcomes.append(
                Outcome(sample, opinion.score, action is Action.MOVED, action is Action.SET_ASIDE)
            )
        return outcomes

    def correct(self, outcomes: Sequence[Outcome]) -> None:
        """Mistakes are dragged and good mail is read. Spam that was junked teaches nothing."""
        changed, examples = [], self._state.examples
        for each in outcomes:
            record, is_spam = self._arrived[each.sample.path], each.sample.is_spam
            if each.junked and not is_spam:
                record = _then(_then(record, Place.JUNK, By.IMAPSORT), Place.INBOX, By.USER)
            elif is_spam and not each.junked:
                record = _then(record, Place.JUNK, By.USER)
            if not (is_spam and each.junked):
                changed.append((record, each.sample))
        revision = examples.revision()
        self._store(changed)
        left_out = self.model.update([it.example for it in examples.since(revision) if it.example])
        examples.mark_checked(examples.revision(), left_out, everything=False)

    def _arrive(self, sample: Sample) -> Record:
        serial, message = next(self._serials), sample.message
        facts = Facts(marks=frozenset([] if sample.is_spam else [Mark.READ]))
        key, speaker = b"%d" % serial, speaker_of(message).key
        time = serial * SECONDS_APART
        return Record(key, time, message.sender, message.authenticity, facts, speaker=speaker)

    def _store(self, mail: Sequence[tuple[Record, Sample]]) -> None:
        with self._state.transaction():
            self._state.ledger.put([record for record, _ in mail])
            excerpts = {record.key: sample.message.to_excerpt() for record, sample in mail}
            self._state.ledger.put_excerpts(excerpts)


class Peer:
    """bogofilter, which is told every true label."""

    def __init__(self, folder: Path, existing: Sequence[Sample]) -> None:
        self._peer = Bogofilter(folder)
        self._peer.learn(existing)

    def judge(self, samples: Sequence[Sample]) -> list[Outcome]:
        judged = zip(samples, self._peer.judge(samples), strict=True)
        return [Outcome(sample, score, junked) for sample, (score, junked) in judged]

    def correct(self, outcomes: Sequence[Outcome]) -> None:
        self._peer.learn([each.sample for each in outcomes])


@contextlib.contextmanager
def started(
    name: str, existing: Sequence[Sample], caution: Caution = Caution.BALANCED
) -> Iterator[Own | Peer]:
    with tempfile.TemporaryDirectory() as folder:
        if name == "bogofilter":
            yield Peer(Path(folder), existing)
            return
        account = Account(
            name="offline",
            host="mail.example",
            username="nobody",
            database=Path(folder, "state"),
            config_folder=Path(folder),
            recipe=Recipe(name),
            caution=caution,
        )
        with open_state(account, scratch=True) as state:
            yield Own(state, existing)


def simulate(
    name: str,
    existing: Sequence[Sample],
    batches: Sequence[Sequence[Sample]],
    caution: Caution = Caution.BALANCED,
) -> list[Outcome]:
    outcomes = []
    with started(name, existing, caution) as sorter:
        for batch in batches:
            outcomes += (judged := sorter.judge(batch))
            sorter.correct(judged)
    return outcomes


def newest(samples: Sequence[Sample], good: int, spam: int) -> list[Sample]:
    by_label = {label: [each for each in samples if each.label is label] for label in Label}
    kept = by_label[Label.HAM][-good:] + by_label[Label.SPAM][-spam:]
    return sorted(kept, key=lambda each: each.number)


def in_batches(samples: Sequence[Sample], size: int) -> list[Sequence[Sample]]:
    return [samples[start : start + size] for start in range(0, len(samples), size)]


def _then(record: Record, place: Place, by: By = By.NOBODY) -> Record:
    return record._replace(facts=record.facts.then(Step(place, by, record.arrived, place)))
