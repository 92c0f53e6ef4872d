"""The examples that the filer keeps, oldest first, and an inverted index of their terms."""

import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.classifiers import Kinds
from imapsort.learn.filing import terms
from imapsort.learn.filing.placed import STAY, Placed
from imapsort.learn.filing.terms import Hashes, Numbers, Values, Vector
from imapsort.learn.kind import kinds_of
from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Message

CAPACITY = 8000
STAY_NUMBER = 0

_MOST_COUNTED = 30_000  # messages; the terms' frequencies are then halved
_LEAST_SUPPORT = 0.1
_EXAMPLE = np.dtype(
    [
        ("folder", np.intp),
        ("origin", np.uint32),
        ("mailing", np.float32),  # the probability that it is one
        ("dragged", bool),
        # Set by the filer, from how it judged the example before learning it:
        ("corrects", bool),  # it would have been filed, and was dragged elsewhere
        ("nearest", np.float32),  # its similarity to the nearest earlier example in its folder
        ("time", np.int32),  # how often the user had turned to another folder by then
        ("loyalty", np.int8),  # 1 if its origin's message before lies in the same folder, else -1
        ("support", np.float32),  # its weight in the linear classifier, for its own folder
        ("rival", np.intp),  # the wrong folder that scored highest
        ("opposition", np.float32),  # its weight against that one
    ],
    align=True,
)

ExampleRows = NDArray[np.void]


class Query(NamedTuple):
    """A message as the filer sees it."""

    vector: Vector
    origin: int  # a hash of its list or speaker, and of whether it is a mailing; 0 if it has none
    is_from_list: bool
    kinds: Kinds


class Memory:
    def __init__(self) -> None:
        self.folders = [STAY]  # by number
        self.keys: list[str] = []
        self.examples: ExampleRows = np.zeros(0, _EXAMPLE)
        # Each term of each example, in order of hash.
        self._hashes = np.zeros(0, np.uint32)
        self._rows = np.zeros(0, np.uint16)
        self._weights = np.zeros(0, np.uint8)
        # In how many messages each term stood, and how many were counted.
        self._frequencies = np.zeros(terms.IDF_BUCKETS, np.uint16)
        self._counted = 0

    def queries(self, messages: Sequence[Message]) -> list[Query]:
        return self._read(messages)[0]

    def add(self, placed: Sequence[Placed]) -> list[Query]:
        """Append these examples. Gives them as `queries` would have before."""
        queries, found = self._read([each.message for each in placed])
        np.add.at(self._frequencies, found % terms.IDF_BUCKETS, np.uint16(1))
        self._counted += len(placed)
        if self._counted > _MOST_COUNTED:
            self._frequencies //= 2
            self._counted //= 2

        hashes, weights = map(np.concatenate, zip(*(it.vector for it in queries), strict=True))
        rows = np.arange(len(placed)).repeat([len(it.vector.hashes) for it in queries])
        order = np.argsort(hashes, kind="stable")
        places = np.searchsorted(self._hashes, hashes[order], "right")
        self._hashes = np.insert(self._hashes, places, hashes[order])
        self._rows = np.insert(self._rows, places, rows[order] + len(self.keys))
        self._weights = np.insert(self._weights, places, (weights[order] * 255).round())

        self.folders = list(dict.fromkeys(self.folders + [each.folder for each in placed]))
        added = np.zeros(len(placed), _EXAMPLE)
        added["folder"] = [self.folders.index(each.folder) for each in placed]
        added["dragged"] = [each.dragged for each in placed]
        added["origin"] = [each.origin for each in queries]
        added["mailing"] = [each.kinds.mailing for each in queries]
        self.keys += [each.key.hex() for each in placed]
        self.examples = np.concatenate([self.examples, added], dtype=_EXAMPLE)
        return queries

    def remove(self, keys: Sequence[bytes]) -> None:
        if gone := {key.hex() for key in keys}.intersection(self.keys):
            self._keep(np.array([key not in gone for key in self.keys]))

    def trim(self) -> None:
        """Get back within capacity. Old mail of busy origins that taught little goes first."""
        if len(self.keys) <= CAPACITY:
            return
        piles = self.examples["folder"].astype(np.int64) * 2 + self.examples["dragged"]
        crowding = _later_equals(piles) * (1 + _later_equals(piles << 32 | self.examples["origin"]))
        need = (self.examples["support"] + _LEAST_SUPPORT) / (crowding + 1)
        kept = np.zeros(len(self.keys), bool)
        # With room to spare, so that not every update has to do this.
        kept[np.argsort(-need, kind="stable")[: CAPACITY - CAPACITY // 50]] = True
        self._keep(kept)

    def similarities(self, vector: Vector) -> Values:
        """Its dot product with each example."""
        starts = np.searchsorted(self._hashes, vector.hashes)
        sizes = np.searchsorted(self._hashes, vector.hashes, "right") - starts
        places = (starts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum())
        products = self._weights.take(places) * (vector.weights / 255).repeat(sizes)
        return np.bincount(self._rows.take(places), products, len(self.keys)).astype(np.float32)

    def arrays(self) -> list[NDArray[Any]]:
        lists = np.frombuffer(json.dumps([self.folders, self.keys, self._counted]).encode(), "u1")
        return [lists, self.examples, self._hashes, self._rows, self._weights, self._frequencies]

    def restore(self, arrays: Sequence[NDArray[Any]]) -> None:
        lists, self.examples, self._hashes, self._rows, self._weights, self._frequencies = arrays
        self.folders, self.keys, self._counted = json.loads(bytes(lists))

    def _read(self, messages: Sequence[Message]) -> tuple[list[Query], Hashes]:
        origins = [message.list_id or speaker_of(message).key for message in messages]
        vectors, found = terms.vectorize(messages, origins, self._frequencies, self._counted)
        queries = []
        for message, vector, origin in zip(messages, vectors, origins, strict=True):
            kinds = kinds_of(message)
            # A shop's offers and its receipts each have a history of their own.
            hashed = zlib.crc32(origin.encode(errors="replace"), kinds.may_be_mailing)
            queries.append(Query(vector, hashed if origin else 0, bool(message.list_id), kinds))
        return queries, found

    def _keep(self, kept: NDArray[np.bool_]) -> None:
        stays = kept[self._rows]
        self._hashes, self._weights = self._hashes[stays], self._weights[stays]
        self._rows = (kept.cumsum() - 1).astype(np.uint16)[self._rows[stays]]
        self.keys = [key for key, keeps in zip(self.keys, kept, strict=True) if keeps]
        self.examples = self.examples[kept]


def _later_equals(values: NDArray[np.integer]) -> Numbers:
    """For each value, how many equal ones come after it."""
    order = np.argsort(-values, kind="stable")[::-1]
    counts = np.empty(len(values), np.intp)
    counts[order] = terms.ranks(values[order])
    return counts
