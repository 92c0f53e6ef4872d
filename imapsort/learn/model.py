"""A classifier with the record of what it has learned: built afresh, or brought up to date."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from imapsort.learn import exam, packing
from imapsort.learn.check import Assess, Background, speaker_key
from imapsort.learn.choose import Chosen, choose
from imapsort.learn.classifiers import Caution, Label, Recipe, create, interleave
from imapsort.learn.exam import Exam
from imapsort.learn.examples import Basis, Example, LeftOut
from imapsort.learn.memory import ExampleIndex
from imapsort.mail.message import Message

_VERDICTS_LAST = 5


class Built(NamedTuple):
    model: "Model"
    left_out: dict[bytes, LeftOut]
    exam: Exam


class Model:
    def __init__(self, recipe: Recipe) -> None:
        self.classifier = create(recipe)
        self._memory = ExampleIndex()

    @property
    def examples(self) -> dict[Label, int]:
        return self._memory.count_learned()

    @classmethod
    def build(
        cls, recipe: Recipe, examples: Sequence[Example], progress: Callable[[int, int], None]
    ) -> Built:
        """Learns a whole mailbox. `progress` is told how many are done, and of how many."""
        model = cls(recipe)
        classifier, built_in = model.classifier, create(Recipe())
        chosen = model._choose(examples, built_in.assess, is_rebuild=True)
        lessons = _in_learning_order(chosen.lessons)
        questions, answers = exam.questions(lessons), []
        for done, each in enumerate(lessons, 1):
            if each.key in questions:
                answers.append((each.label, classifier.score(each.message)))
            model._learn(each)
            progress(done, len(lessons))
        # Later spam has raised words that earlier good mail has too, and the other way round.
        for each in lessons[:-_VERDICTS_LAST]:
            classifier.revise(each.message, each.label)
        threshold = classifier.thresholds(Caution.BALANCED).junk
        return Built(model, chosen.left_out, exam.mark(answers, threshold))

    def update(
        self, examples: Sequence[Example], withdrawn: Sequence[tuple[bytes, Message]] = ()
    ) -> dict[bytes, LeftOut]:
        """Learns a few new or changed labels, and returns those that were left out."""
        latest = {each.key: each for each in examples}.values()
        new = [each for each in latest if not self._memory.has_learned(each)]
        for key, message in [*withdrawn, *((each.key, each.message) for each in new)]:
            if label := self._memory.forget(key):
                self.classifier.unlearn(message, label)
        chosen = self._choose(new, self.classifier.assess, is_rebuild=False)
        for each in _in_learning_order(chosen.lessons):
            self._learn(each)
        return chosen.left_out

    def dump(self) -> bytes:
        return packing.pack(self._memory.arrays()) + self.classifier.dump()

    @classmethod
    def restore(cls, recipe: Recipe, dumped: bytes | memoryview) -> "Model":
        """Raises ValueError if the bytes are damaged."""
        model, (arrays, rest) = cls(recipe), packing.unpack(dumped)
        model._memory.restore(arrays)
        model.classifier.restore(rest)
        return model

    def _choose(self, examples: Sequence[Example], assess: Assess, *, is_rebuild: bool) -> Chosen:
        memory = self._memory
        chosen = choose(examples, Background(assess, memory.kept_from, memory.repeats, is_rebuild))
        memory.repeats = chosen.repeats
        for each in sorted(examples, key=lambda each: each.key):
            is_slip = chosen.left_out.get(each.key) is LeftOut.SLIP
            if (each.guess if is_slip else each.label) is Label.HAM:
                memory.note_kept(each.key, speaker_key(each.message))
        return chosen

    def _learn(self, example: Example) -> None:
        # A drag that only takes back an earlier one corrects nothing.
        is_verdict = example.basis is Basis.VERDICT and example.guess is not example.label
        self.classifier.learn(example.message, example.label, verdict=is_verdict)
        self._memory.note_learned(example)


def _in_learning_order(examples: Sequence[Example]) -> list[Example]:
    """Oldest first, with the classes mixed and the latest verdicts at the end.

    An online learner favours what came last.
    """
    verdicts = [each for each in examples if each.basis is Basis.VERDICT]
    last = sorted(verdicts, key=lambda each: (each.labelled_at, each.key))[-_VERDICTS_LAST:]
    keys = {each.key for each in last}
    rest = sorted(
        (each for each in examples if each.key not in keys),
        key=lambda each: (each.arrived, each.key),
    )
    good, spam = ([each for each in rest if each.label is side] for side in Label)
    # Spam comes in bursts of one kind. It is partly shuffled, so that no burst is all of the end.
    reach = len(spam) / 2**32
    spread = sorted(enumerate(spam), key=lambda each: each[0] + reach * zlib.crc32(each[1].key))
    return interleave(good, [each for _, each in spread]) + last
