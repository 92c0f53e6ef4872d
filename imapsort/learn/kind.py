"""The kind of a message: a softmax regression on how it begins and how it was sent.

Only the subject and the start of the text are read, because a shop puts the same footer under its
offers and its receipts. `training/kinds.py` fits the weights.
"""

import functools
import io
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from imapsort.learn import lists
from imapsort.learn.classifiers import Kinds
from imapsort.mail.message import Message

FILE = "kinds.npy"
BUCKET_BITS = 16

_READ_BYTES = 1000
_GRAM_SIZES = (4, 7)  # in bytes, so that a gram is a few letters in any script
# A multiplier that is shifted left pushes the bytes beyond the gram out of the product.
_MIXERS = np.array(
    [[(0x9E3779B97F4A7C15 << 64 - 8 * size) % 2**64] for size in _GRAM_SIZES], np.uint64
)
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_HALF_WEIGHT_AT = 40  # bytes from the start
_BY_POSITION = (1 / (1 + np.arange(_READ_BYTES) / _HALF_WEIGHT_AT)).astype(np.float32)

# A column for each kind; a row for each bucket, and then for each sign.
KindWeights = NDArray[np.float32]


class KindFeatures(NamedTuple):
    rows: NDArray[np.intp]
    values: NDArray[np.float32]


def kinds_of(message: Message, weights: KindWeights | None = None) -> Kinds:
    """The probability of each kind, by the built-in weights unless others are given."""
    rows, values = features(message)
    scores = (values @ (_built_in() if weights is None else weights).take(rows, axis=0)).tolist()
    odds = [math.exp(score - max(scores)) for score in scores]
    return Kinds(*(each / sum(odds) for each in odds))


def as_subscribed(kinds: Kinds, message: Message) -> Kinds:
    """The kinds, for a speaker whose mailings the user has dragged.

    Many newsletters read like letters. Of such a speaker, mail that offers a way to unsubscribe,
    and is no discussion, is a mailing unless it is a notice. A publisher's list on a platform such
    as Substack has no notices.
    """
    if not message.header("list-unsubscribe") or "@" in message.header("list-post"):
        return kinds
    is_on_platform = message.list_id and message.sender.rpartition("@")[2] in lists.MAILERS
    notice = 0 if is_on_platform else kinds.notice
    return Kinds(letter=0, notice=notice, post=0, mailing=1 - notice)


def features(message: Message) -> KindFeatures:
    """Hashed byte n-grams, which count for less the later they come, and then the signs."""
    opening = f" {message.subject} \n {message.text[:_READ_BYTES]}".lower()
    data = opening.encode(errors="replace")[:_READ_BYTES].translate(_DIGITS_AS_ZERO)
    windows = np.ndarray(len(data), "<u8", data + bytes(8), strides=(1,))
    buckets = (windows * _MIXERS >> np.uint64(64 - BUCKET_BITS)).view(np.intp)
    values = _BY_POSITION[: len(data)]
    values = values / math.sqrt(len(_GRAM_SIZES) * (values @ values))
    found = signs(message)
    return KindFeatures(
        np.concatenate([*buckets, np.arange(len(found)) + (1 << BUCKET_BITS)]),
        np.concatenate([*[values] * len(_GRAM_SIZES), np.array(found, np.float32)]),
    )


def signs(message: Message) -> list[bool]:
    """How it was sent. The sender writes all of this, so none of it is a reason for trust."""
    headers = dict(message.headers)
    return [
        True,  # the intercept
        "list-unsubscribe" in headers,
        "list-id" in headers,
        "mailto:" in headers.get("list-post", ""),
        "in-reply-to" in headers,
        "cc" in headers,
        "part text/html" in message.traits,
        message.image_count > 0,
        message.image_count > 4,
    ]


@functools.cache
def _built_in() -> KindWeights:
    weights: KindWeights = np.load(io.BytesIO(lists.packaged(FILE))).astype(np.float32)
    return weights
