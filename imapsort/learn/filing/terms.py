"""Messages as sparse TF-IDF vectors, whose dot product is their similarity."""

import itertools
import re
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.spelling import plain, spaced
from imapsort.mail.message import Message

IDF_BUCKETS = 1 << 19

Numbers = NDArray[np.intp]
Hashes = NDArray[np.uint32]
Values = NDArray[np.floating]

_TEXT_CHARS = 1500
_MOST_TERMS = 64  # of one field; the weightiest are kept
_LEAST_WEIGHT = 0.02  # lighter terms change nothing, and are in the most messages
_MARKS_AS_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_ADDRESS = re.compile(r"(?<![^\s<,;])[^\s<>,;\"@]+@[^\s<>,;\"]+")
_REPLY_MARKS = re.compile(r"^(?:\w{1,3} ?: ?)+")
# What a full match adds to similarity, for each of `_fields`. Only a thread takes it past 1.
_SHARES = np.array([0.55, 0.17, 0.14, 0.05, 0.09, 0.25])


class Vector(NamedTuple):
    hashes: Hashes
    weights: Values


def vectorize(
    messages: Sequence[Message], origins: Sequence[str], frequencies: NDArray[np.uint16], total: int
) -> tuple[list[Vector], Hashes]:
    """A vector for each message, and the distinct terms of each, all in one array.

    `frequencies` says in how many of `total` earlier messages each term stood.
    """
    fields = [field for pair in zip(messages, origins, strict=True) for field in _fields(*pair)]
    groups = np.arange(len(fields), dtype=np.uint64).repeat([len(field) for field in fields])
    # Adding the field's number makes a word another term in each field.
    hashes = hashed(itertools.chain(*fields)) + (groups % len(_SHARES)).astype(np.uint32)
    pairs, counts = np.unique(groups << 32 | hashes, return_counts=True)
    owners, terms = (pairs >> 32).astype(np.intp), pairs.astype(np.uint32)

    idf = np.log((total + 20) / (frequencies[terms % IDF_BUCKETS] + 1.0)).clip(0.01)
    weights = (1 + np.log(counts)) * idf
    kept = np.argsort(owners * 1000.0 - weights, kind="stable")[ranks(owners) < _MOST_TERMS]
    owners, hashes, weights = owners[kept], terms[kept], weights[kept]
    # Each field is scaled to its share, so that a long text cannot drown the sender.
    weights *= np.sqrt(_SHARES[owners % len(_SHARES)] / np.bincount(owners, weights**2)[owners])
    heavy = weights >= _LEAST_WEIGHT
    cuts = np.searchsorted(owners[heavy], np.arange(1, len(messages)) * len(_SHARES))
    return list(map(Vector, np.split(hashes[heavy], cuts), np.split(weights[heavy], cuts))), terms


def hashed(terms: Iterable[bytes]) -> Hashes:
    """The hashes that these have as words of the text."""
    return np.fromiter(map(zlib.crc32, terms), np.uint32)


def ranks(ordered: NDArray[np.integer]) -> Numbers:
    """For each of some sorted values, how many equal ones stand before it."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)


def words(text: str) -> list[bytes]:
    letters = spaced(plain(text)).lower().encode(errors="replace").translate(_MARKS_AS_SPACES)
    return [word for word in letters.split() if len(word) > 1]


def _fields(message: Message, origin: str) -> list[list[bytes]]:
    """The terms of the text, the subject, the people, the sender, the origin and the thread."""
    subject = words(_REPLY_MARKS.sub("", message.subject))
    hosts = _encoded(*{link.split("//")[-1].partition("/")[0] for link in message.links})
    recipients = _ADDRESS.findall(f"{message.header('to')} {message.header('cc')}".lower())
    return [
        subject + words(message.text[:_TEXT_CHARS]) + hosts,
        subject,
        _encoded(message.list_id) or _encoded(message.sender, *recipients),
        _encoded(message.sender, message.sender.partition("@")[2]),
        _encoded(origin),
        _encoded(next(iter(message.references), message.message_id)),
    ]


def _encoded(*values: str) -> list[bytes]:
    return [value.encode(errors="replace") for value in values if value]
