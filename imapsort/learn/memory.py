"""What a model remembers about its examples, beside what its classifier has made of them."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.classifiers import Label
from imapsort.learn.examples import Basis, Example
from imapsort.learn.likeness import Repeats

# What an example can be learned as. A stored model holds the index.
_LESSONS = [(label, is_verdict) for label in Label for is_verdict in (False, True)]


class ExampleIndex:
    """Keys and speakers are held as digests, so that a stored model names nobody."""

    def __init__(self) -> None:
        self.repeats = {label: Repeats() for label in Label}
        self._learned: dict[int, int] = {}  # by key, an index into _LESSONS
        self._speakers: dict[int, int] = {}  # by key, for good mail, learned or not
        self._kept: Counter[int] = Counter()

    def count_learned(self) -> dict[Label, int]:
        counts = Counter(_LESSONS[each][0] for each in self._learned.values())
        return {label: counts[label] for label in Label}

    def has_learned(self, example: Example) -> bool:
        return self._learned.get(_digest(example.key)) == _code(example)

    def kept_from(self, speaker: str) -> int:
        return self._kept[_digest(speaker.encode(errors="replace"))]

    def note_learned(self, example: Example) -> None:
        self._learned[_digest(example.key)] = _code(example)

    def note_kept(self, key: bytes, speaker: str) -> None:
        self._speakers[_digest(key)] = digest = _digest(speaker.encode(errors="replace"))
        self._kept[digest] += 1

    def forget(self, key: bytes) -> Label | None:
        """Returns the label that it had been learned with, if any."""
        if (speaker := self._speakers.pop(_digest(key), None)) is not None:
            self._kept[speaker] -= 1
        code = self._learned.pop(_digest(key), None)
        return None if code is None else _LESSONS[code][0]

    def arrays(self) -> list[NDArray[Any]]:
        records = (self._learned, self._speakers)
        pairs = [np.array([[*each], [*each.values()]], np.int64) for each in records]
        return [*pairs, *(each.counts for each in self.repeats.values())]

    def restore(self, arrays: Sequence[NDArray[Any]]) -> None:
        learned, speakers, *counts = arrays
        self._learned = dict(zip(*learned.tolist(), strict=True))
        self._speakers = dict(zip(*speakers.tolist(), strict=True))
        self._kept = Counter(self._speakers.values())
        self.repeats = dict(zip(Label, map(Repeats, counts), strict=True))


def _code(example: Example) -> int:
    return _LESSONS.index((example.label, example.basis is Basis.VERDICT))


def _digest(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little", signed=True)
