"""A message as hashed features, and the way back to readable names."""

import functools
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from imapsort.learn import lists
from imapsort.learn.spelling import plain, spaced
from imapsort.mail.message import Message

WORD_CHARS = 3000
GRAM_BYTES = 2000
GRAM_SIZE = 5

# Each kind of feature has its own stretch of one table. Words come alone and in pairs; grams are
# runs of bytes, which survive odd spelling.
WORDS, HEADER_WORDS, HEADER_GRAMS = range(1, 4)  # after the text's grams
_BITS = (17, 19, 16, 16)
EDGES = np.cumsum([0, *(1 << bits for bits in _BITS)])
SIZE = int(EDGES[-1])

Buckets = NDArray[np.intp]
Hashes = NDArray[np.uint64]
Shares = NDArray[np.float32]  # of a score, for each of a message's buckets

LANGUAGES_FILE = "languages.bin"
ENGLISH = 1

# Anyone can claim a thread or a list, so these are left to the history. The subject comes last.
_UNREAD_HEADERS = frozenset(["in-reply-to", "references", "list-id", "list-post", "subject"])
_SHOWN = {"build": "parts and attachments", "link": "links"}
_REPLY_MARKS = re.compile(r"^(?:(?:re|aw|sv|fwd?) ?: ?)+", re.IGNORECASE)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
_GRAM_MIXER = _MIXERS[0] << np.uint64(64 - 8 * GRAM_SIZE)  # pushes the other bytes out
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_SPACE, _LETTER, _MARK = range(3)
_CLASSES = bytes(
    _SPACE if byte <= 32 else _LETTER if byte > 127 or chr(byte).isalnum() else _MARK
    for byte in range(256)
)


class Features:
    """A message's hashed features, and its language."""

    def __init__(self, message: Message) -> None:
        subject = _REPLY_MARKS.sub("", plain(message.subject))
        headers = [
            (name, plain(value)) for name, value in message.headers if name not in _UNREAD_HEADERS
        ]
        headers += [("build", trait) for trait in message.traits]
        # The subject counts twice: as a header, and as the first words of the text.
        text = f"{subject} {plain(message.text[:WORD_CHARS])}".replace(" >", "")
        fields = [*headers, ("link", " ".join(message.links)), ("subject", subject), ("text", text)]
        self._pieces = [spaced(value).lower().encode(errors="replace") for _, value in fields]
        self._names = [name for name, _ in fields]
        words, self._starts = _word_hashes(self._pieces, self._names)
        lines = "".join(f"{name}: {value}\n" for name, value in headers).encode(errors="replace")
        self._before_subject = max(len(lines) - GRAM_SIZE + 1, 0)
        hashes = (
            _gram_hashes(text.encode(errors="replace")[:GRAM_BYTES]),
            words[self._starts[-2] :].ravel(),
            words[: self._starts[-2]].ravel(),
            _gram_hashes(lines + f"subject: {subject}\n".encode(errors="replace")),
        )
        # For each kind of feature, a bucket for each occurrence.
        self._found = [
            (each >> np.uint64(64 - bits)).view(np.intp) + edge
            for each, bits, edge in zip(hashes, _BITS, EDGES, strict=False)
        ]
        self.whole = _distinct(self._found)  # the distinct buckets, in order
        self.words = self._found[WORDS][::2]  # the text's, in its order
        self._languages = everyday_words().take(self.words - EDGES[WORDS])
        votes = np.bincount(self._languages, minlength=ENGLISH + 1)
        votes[ENGLISH] += 1  # so that a word or two decide nothing
        self.language = int(votes[1:].argmax()) + 1

    def neutral(self) -> Buckets:
        """The buckets that do not give the language away: of headers, links and rare words."""
        header_words = self._found[HEADER_WORDS][: 2 * self._starts[-3]]
        header_grams = self._found[HEADER_GRAMS][: self._before_subject]
        return _distinct([self.words[self._languages == 0], header_words, header_grams])

    def telling_words(self, shares: Shares, *, for_spam: bool) -> Iterator[tuple[str, float]]:
        """The words, the most telling first, each with its share and half of its pairs'."""
        found = shares[self.whole.searchsorted(self._found[WORDS])]
        weights = found[::2] + found[1::2] / 2
        weights[:-1] += found[3::2] / 2
        telling, text, seen = weights if for_spam else np.abs(weights), self._pieces[-1], set()
        starts, ends = _token_spans(text)
        for at in np.argsort(-telling, kind="stable")[: np.count_nonzero(telling > 0)].tolist():
            word = text[starts[at] : ends[at]].decode()
            if len(word) == 1 and not word.isascii():  # in scripts without spaces
                word = text[starts[max(at - 1, 0)] : ends[at]].decode().replace(" ", "")
            if word.isalpha() and 3 < len(word.encode()) < 40 and word not in seen:
                seen.add(word)
                yield word, float(weights[at])

    def by_header(self, shares: Shares) -> dict[str, float]:
        """The shares of each header's words."""
        places = self.whole.searchsorted(self._found[HEADER_WORDS])
        found, totals = shares[places] / np.bincount(places)[places], defaultdict[str, float](float)
        for name, (start, end) in zip(self._names, pairwise(self._starts[:-1]), strict=False):
            totals[_SHOWN.get(name, f"{name.title()} line")] += float(
                found[2 * start : 2 * end].sum()
            )
        return totals


@functools.cache
def everyday_words() -> NDArray[np.uint8]:
    """For each bucket of the text's words, the language in which it is an everyday word, or 0."""
    return np.frombuffer(lists.packaged(LANGUAGES_FILE), np.uint8)


def parts(buckets: Buckets) -> list[slice]:
    """Where the text's grams, its words, and the headers lie among ordered buckets."""
    words, headers = buckets.searchsorted(EDGES[WORDS : HEADER_WORDS + 1]).tolist()
    return [slice(0, words), slice(words, headers), slice(headers, len(buckets))]


def _distinct(found: list[Buckets]) -> Buckets:
    ordered = np.concatenate(found, dtype=np.int32)
    ordered.sort()  # several times faster than np.unique at this size
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return ordered.compress(is_new).astype(np.intp)


def _word_hashes(pieces: list[bytes], names: list[str]) -> tuple[Hashes, list[int]]:
    """For each token, its hash alone and with the token before; and where each piece starts."""
    data = b" ".join(pieces)
    starts, ends = _token_spans(data)
    firsts = starts.searchsorted(np.cumsum([0, *(len(piece) + 1 for piece in pieces)]))
    salts = np.array([zlib.crc32(name.encode()) for name in names], np.uint64)
    singles = _token_hashes(data, starts, ends - starts) + salts.repeat(firsts[1:] - firsts[:-1])
    words = np.empty((len(singles), 2), np.uint64)
    words[:, 0] = words[:, 1] = singles * _MIXERS[0]
    words[:, 1] *= _MIXERS[1]
    words[1:, 1] += words[:-1, 0]
    words[firsts[-2] : firsts[-2] + 1, 1] = 0  # the text does not run on from a header
    return words, firsts.tolist()


def _token_spans(data: bytes) -> tuple[Buckets, Buckets]:
    """Where each run of letters, and each run of marks, starts and ends."""
    classes = np.frombuffer((b" %b " % data).translate(_CLASSES), np.uint8)
    (changes,) = (classes[1:] != classes[:-1]).nonzero()
    (tokens,) = classes[1:].take(changes).nonzero()
    return changes.take(tokens), changes.take(tokens + 1)


def _windows(data: bytes) -> Hashes:
    """At each position, the next eight bytes as a number."""
    return np.ndarray((len(data) + 8,), "<u8", data + bytes(16), strides=(1,))


def _token_hashes(data: bytes, starts: Buckets, lengths: Buckets) -> Hashes:
    """Of each token's first sixteen bytes."""
    windows = _windows(data)
    head = windows[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    tail = windows[starts + 8] & _FIRST_BYTES.take(lengths - 8, mode="clip")
    mixed: Hashes = head * _MIXERS[1] + tail * _MIXERS[2]
    mixed ^= mixed >> np.uint64(32)
    return mixed


def _gram_hashes(data: bytes) -> Hashes:
    hashes: Hashes = _windows(data)[: max(len(data) - GRAM_SIZE + 1, 0)] * _GRAM_MIXER
    return hashes
