"""Chooses a folder for new mail, by where the user keeps mail like it."""

import io
from collections.abc import Sequence

import numpy as np

from imapsort.learn import lists, packing
from imapsort.learn.filing import drags, measures, network
from imapsort.learn.filing.measures import Comparison
from imapsort.learn.filing.memory import Memory, Query
from imapsort.learn.filing.placed import STAY, Choice, Placed
from imapsort.learn.filing.terms import Numbers, Values
from imapsort.mail.message import Message

# Mail is filed if its probability reaches a threshold. That rises with each example that would
# have been misfiled and sinks with each other one, so that it settles at this rate of mistakes.
_MISTAKES = 0.041
_LOWEST, _FIRST_THRESHOLD, _HIGHEST = 0.85, 0.9, 0.97
_THRESHOLD_STEP = 0.005
_LEARNING_RATE = 0.004
_BATCH = 256
# Sharing only a sender gives about this similarity. With few examples, and none of mail that
# stays, a folder can be the likeliest for want of any other.
_FAMILIAR = 0.2
_OTHER_KIND = 0.2  # how much less likely a mailing than its neighbours a message may be


class Filer:
    def __init__(self, weights: Values | None = None) -> None:
        """The network starts from the built-in weights unless others are given."""
        self.threshold = _FIRST_THRESHOLD
        self._memory = Memory()
        self._weights: Values = (
            np.load(io.BytesIO(lists.packaged(network.FILE))) if weights is None else weights
        )

    @classmethod
    def build(cls, placed: Sequence[Placed]) -> "Filer":
        filer = cls()
        filer.update(placed)
        return filer

    def update(self, placed: Sequence[Placed], withdrawn: Sequence[bytes] = ()) -> list[Choice]:
        """These become the newest examples. A key seen again replaces its former folder.

        Gives what it chose for each of `in_order(placed)`, knowing only those before it.
        """
        ordered, memory = in_order(placed), self._memory
        memory.remove([*withdrawn, *(each.key for each in ordered)])
        choices: list[Choice] = []
        while len(choices) < len(ordered):
            # Short batches at first, since the terms of a batch are weighed by those before it.
            first = len(memory.keys)
            batch = ordered[len(choices) :][: min(_BATCH, 1 + first // 4)]
            queries = memory.add(batch)
            choices += map(self._learn, queries, range(first, len(memory.keys)))
            memory.trim()
        return choices

    def choose(self, messages: Sequence[Message]) -> list[Choice]:
        choices = []
        for query in self._memory.queries(messages) if messages else ():
            comparison = measures.gather(self._memory, query, len(self._memory.keys))
            candidates, inputs = comparison.inputs()
            chances = network.probabilities(self._weights, inputs)
            choices.append(self._choice(query, comparison, candidates, chances))
        return choices

    def dump(self) -> bytes:
        return packing.pack([self._weights, np.array([self.threshold]), *self._memory.arrays()])

    @classmethod
    def restore(cls, dumped: bytes | memoryview) -> "Filer":
        """Raises ValueError if the bytes are damaged."""
        (weights, threshold, *arrays), _ = packing.unpack(dumped)
        filer = cls(weights)
        filer.threshold = threshold.item()
        filer._memory.restore(arrays)
        return filer

    def _learn(self, query: Query, row: int) -> Choice:
        """Judge an example by those before it, and then learn from it."""
        example, comparison = self._memory.examples[row], measures.gather(self._memory, query, row)
        candidates, inputs = comparison.inputs()
        chances = network.probabilities(self._weights, inputs)
        choice = self._choice(query, comparison, candidates, chances)
        is_wrong = choice.sure and choice.folder != self._memory.folders[example["folder"]]
        example["corrects"] = is_wrong and example["dragged"]
        measures.learn(example, comparison)
        # Of the mail that imapsort files, only its mistakes come back. Learning from those
        # without the rest would make it ever less sure.
        if not example["corrects"]:
            errors = chances - (candidates == example["folder"])
            step = _LEARNING_RATE * network.gradient(self._weights, inputs, errors)
            self._weights = self._weights - step
            if choice.sure:
                moved = self.threshold + _THRESHOLD_STEP * (is_wrong - _MISTAKES)
                self.threshold = min(max(moved, _LOWEST), _HIGHEST)
        return choice

    def _choice(
        self, query: Query, comparison: Comparison, candidates: Numbers, chances: Values
    ) -> Choice:
        names, by_folder = self._memory.folders, np.zeros(len(self._memory.folders))
        by_folder[candidates] = chances
        best = int(by_folder.argmax())

        def choice(folder: int, is_sure: bool, reason: str) -> Choice:
            gap = comparison.mailing[folder] - query.kinds.mailing
            if gap > _OTHER_KIND and not query.kinds.is_surely_mailing:
                is_sure, reason = False, "it is no mailing, unlike the mail that you keep there"
            is_filed = is_sure and names[folder] != STAY
            return Choice(names[folder], float(by_folder[folder]), is_filed, reason)

        if query.kinds.is_surely_mailing and (folder := drags.of_mailings(comparison)):
            return choice(folder, True, "where you put mailings")
        is_likely = bool(by_folder[best] >= self.threshold)
        if precedent := drags.of_alike(comparison, best):
            is_sure = precedent.is_binding or (precedent.folder == best and is_likely)
            if is_sure or precedent.folder != best:
                return choice(precedent.folder, is_sure, "where you last dragged mail like it")
        if comparison.measures.nearest[best] < _FAMILIAR:
            return choice(best, False, "it is unlike any mail that you keep")
        if comparison.measures.streak[best]:
            origin = "list" if query.is_from_list else "sender"
            return choice(best, is_likely, f"where you keep this {origin}'s mail")
        return choice(best, is_likely, "where you keep mail like it")


def in_order(placed: Sequence[Placed]) -> list[Placed]:
    """Oldest first, and each key once: a drag before all else, then the latest."""
    ranked = sorted(placed, key=lambda each: (each.dragged, each.arrived, each.folder))
    latest = {each.key: each for each in ranked}
    return sorted(latest.values(), key=lambda each: (each.arrived, each.key))
