"""The built-in knowledge: numbers that `scripts/refit` fits. No mail text is among them."""

import functools
import json
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imapsort.learn import lists
from imapsort.learn.features import ENGLISH, SIZE, Buckets, parts
from imapsort.mail.message import Message

TABLES_FILE, WEIGHTS_FILE = "prior.bin", "weights.json"
SORTS = ("English", "other languages", "no sender")

Values = NDArray[np.float32]

# What each byte stands for, from -1 to 1. The steps are finest near 0, where most numbers lie.
_LEVELS = (np.arange(256, dtype=np.uint8).view(np.int8) / 127) ** 3


class Table:
    """A number for each feature, rounded to a byte so that it is used as it lies in the file."""

    def __init__(self, largest: float, codes: NDArray[np.uint8]) -> None:
        self.largest, self.codes = largest, codes
        self._levels = (largest * _LEVELS).astype(np.float32)

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Table":
        largest = float(np.float32(np.abs(values).max())) or 1.0
        return cls(largest, np.rint(127 * np.cbrt(values / largest)).astype(np.int8).view(np.uint8))

    def take(self, buckets: Buckets) -> Values:
        return self._levels.take(self.codes.take(buckets))


class Tables(NamedTuple):
    """The built-in wording."""

    weights: Table
    good_rates: Table  # a feature's share of the pile of good mail that has it most often

    def scores(self, buckets: Buckets) -> list[float]:
        """The log odds of spam by each part's regression, in which all features count alike."""
        weights = self.weights.take(buckets)
        return [
            float(np.add.reduce(weights[part])) / math.sqrt(part.stop - part.start + 1)
            for part in parts(buckets)
        ]

    def dump(self) -> bytes:
        largest = np.array([each.largest for each in self], "<f4")
        return b"".join([*(each.codes.data for each in self), largest.data])

    @classmethod
    def restore(cls, dumped: bytes) -> "Tables":
        codes = np.frombuffer(dumped, np.uint8, 2 * SIZE).reshape(2, SIZE)
        return cls(*map(Table, np.frombuffer(dumped, "<f4", offset=codes.size).tolist(), codes))


class Weights(NamedTuple):
    """What turns all that is seen of a message into log odds of spam."""

    facts: dict[str, float]  # by name
    # For each sort of mail the intercept, and then a weight for each part of the built-in wording.
    wording: dict[str, list[float]]
    calibration: dict[str, dict[str, float]]  # for each term in calibration.py

    def of_wording(self, message: Message, language: int) -> list[float]:
        return self.wording[sort_of(message, language)]

    def dump(self) -> bytes:
        return f"{json.dumps(self._asdict(), indent=1)}\n".encode()


class Prior(NamedTuple):
    tables: Tables
    weights: Weights


def sort_of(message: Message, language: int) -> str:
    return SORTS[language != ENGLISH] if message.sender else SORTS[-1]


@functools.cache
def built_in() -> Prior:
    weights = Weights(**json.loads(lists.packaged(WEIGHTS_FILE)))
    return Prior(Tables.restore(lists.packaged(TABLES_FILE)), weights)
