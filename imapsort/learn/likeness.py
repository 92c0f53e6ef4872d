"""How alike messages are: by the share of their phrases that they have in common.

A phrase is a run of three words, in which every number is the same word.
"""

import functools
import math
import re
import zlib

import numpy as np
from numpy.typing import NDArray

from imapsort.mail.message import Message

Hashes = NDArray[np.uint32]

_CHARS = 1500
_OPENING_WORDS = 24
_SAMPLED_PHRASES = 64
_TABLE_SIZE = 1 << 18
_MIXER = np.uint32(0x9E3779B1)
# In Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words, a letter is a word.
_UNSPACED = "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff])"  # slow to compile
_NO_WORD, _NUMBER = range(2)

_MOST_REPEATS = 20


def words(text: str) -> Hashes:
    """A hash for each word, in order."""
    if not text.isascii():
        text = " ".join(re.split(_UNSPACED, text))
    found = text.lower().split()
    hashes = np.fromiter(map(_word_hash, found), np.uint32, len(found))
    return hashes.compress(hashes != _NO_WORD)


def wording(message: Message) -> Hashes:
    """The words of the subject and of the start of the text."""
    return words(f"{message.subject} {message.text[:_CHARS]}")


def phrases(found: Hashes) -> Hashes:
    """The distinct phrases in these words, sorted. Fewer than three words make one phrase."""
    padded = np.concatenate([found, np.zeros(max(3 - len(found), 0), np.uint32)])
    return distinct(((padded[:-2] * _MIXER + padded[1:-1]) * _MIXER + padded[2:]) * _MIXER)


def distinct(hashes: Hashes) -> Hashes:
    # Several times faster than np.unique at this size.
    ordered = np.sort(hashes)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


class Repeats:
    """Counts phrases, to tell when there have been enough messages of one wording."""

    def __init__(
        self, counts: NDArray[np.uint8] | None = None, most: float = _MOST_REPEATS
    ) -> None:
        self.counts = np.zeros(_TABLE_SIZE, np.uint8) if counts is None else counts.copy()
        self._most = most

    def admit(self, message: Message) -> bool:
        """Whether the message is no repeat, in which case it is counted.

        It is a repeat once its phrases have each stood in `most` messages, on average. So
        near-copies soon stop counting, and mail that only shares a template does so later.
        """
        found = wording(message)
        # The lowest hashes are a fair sample, and near-copies agree on it.
        whole = phrases(found)[:_SAMPLED_PHRASES] % _TABLE_SIZE
        # A wave of spam pads one opening with random text.
        opening = phrases(found[:_OPENING_WORDS]) % _TABLE_SIZE
        # In a conversation, half of the phrases may be a signature's or a list's footer's.
        is_conversation = message.references or message.header("list-post")
        ceiling = 2 * self._most if is_conversation else math.inf
        seen = max(np.minimum(self.counts[each], ceiling).mean() for each in (whole, opening))
        if seen >= self._most:
            return False
        places = np.concatenate([whole, opening])
        self.counts[places] = np.minimum(self.counts[places], 254) + 1
        return True


@functools.lru_cache(maxsize=1 << 15)
def _word_hash(word: str) -> int:
    letters = word if word.isalpha() else "".join(filter(str.isalnum, word))
    if not letters.isalpha():
        return _NUMBER if letters else _NO_WORD
    return zlib.crc32(letters.encode())
