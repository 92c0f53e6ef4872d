"""A message as hashed features, and the way back to readable names."""

import functools
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable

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
GRAMS, WORDS, HEADER_WORDS, HEADER_GRAMS = range(4)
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
        self._text = text.encode(errors="replace")[:GRAM_BYTES]
        self._names = [name for name, _ in fields]
        words, self._starts = _word_hashes(self._pieces, self._names)
        self._lines = [
            f"{name}: {value}\n".encode(errors="replace") for name, value in [*headers, fields[-2]]
        ]
        hashes = (
            _gram_hashes(self._text),
            words[self._starts[-2] :].ravel(),
            words[: self._starts[-2]].ravel(),
            _gram_hashes(b"".join(self._lines)),
        )
        # For each kind of feature, a bucket for each occurrence.
        self._found = [
            (each >> (64 - bits)).astype(np.int32) + int(edge)
            for each, bits, edge in zip(hashes, _BITS, EDGES, strict=False)
        ]
        self.words: Buckets = self._found[WORDS][::2].astype(np.intp)  # the text's, in its order

    @functools.cached_property
    def language(self) -> int:
        """The language that most of its everyday words are of."""
        votes = np.bincount(self._languages, minlength=ENGLISH + 1)
        votes[0], votes[ENGLISH] = 0, votes[ENGLISH] + 1  # a word or two decides nothing
        return int(votes.argmax())

    @functools.cached_property
    def whole(self) -> Buckets:
        """The distinct buckets, in order."""
        return _distinct(self._found)

    @functools.cached_property
    def neutral(self) -> Buckets:
        """Those of them that do not give the language away: of headers, links and rare words."""
        header_words = self._found[HEADER_WORDS][: 2 * self._starts[-3]]
        header_grams = self._found[HEADER_GRAMS][: -len(self._lines[-1])]
        return _distinct(
            [self._found[WORDS][::2][self._languages == 0], header_words, header_grams]
        )

    def telling_words(self, shares: Shares) -> list[str]:
        """Up to three words whose features, alone and in pairs, have the greatest shares."""
        found = shares[self.whole.searchsorted(self._found[WORDS])]
        weights = found[::2] + found[1::2] / 2
        weights[:-1] += found[3::2] / 2
        text, words = self._pieces[-1], dict[str, None]()
        starts, ends = _token_spans(text)
        for place in np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)].tolist():
            word = text[starts[place] : ends[place]].decode()
            if len(word) == 1 and not word.isascii():  # in scripts without spaces
                word = text[starts[max(place - 1, 0)] : ends[place]].decode().replace(" ", "")
            if word.isalpha() and len(word) < 20 and len(word.encode()) > 4:
                words[word] = None
            if len(words) == 3:
                break
        return list(words)

    def credit(self, shares: Shares) -> tuple[dict[str, float], dict[str, float]]:
        """The shares, handed to the words and to the headers that the features were made from.

        A pair's share goes to its second word, and a gram's to the word at its middle.
        """
        text, middle = self._pieces[-1], GRAM_SIZE // 2
        words = [text[start:end].decode() for start, end in zip(*_token_spans(text), strict=True)]
        spelled = [
            (
                word.decode(errors="ignore").lower().strip(".,;:!?\"'()") or "punctuation",
                len(word) + 1,
            )
            for word in self._text.split(b" ")
        ]
        lines = [(line.partition(b":")[0].decode(), len(line)) for line in self._lines]
        fields = zip(self._names, (2 * np.diff(self._starts)).tolist(), strict=True)
        owners = (
            _repeated(spelled)[middle:],
            _repeated((word, 2) for word in words),
            _repeated(fields),
            _repeated(lines)[middle:],
        )
        credited: tuple[defaultdict[str, float], ...] = (defaultdict(float), defaultdict(float))
        for kind, (found, names) in enumerate(zip(self._found, owners, strict=True)):
            places = self.whole.searchsorted(found)
            for name, share in zip(
                names, shares[places] / np.bincount(places)[places], strict=False
            ):
                credited[kind >= HEADER_WORDS][name] += float(share)
        return credited[0], {
            _SHOWN.get(name, f"{name.title()} line"): it for name, it in credited[1].items()
        }

    @functools.cached_property
    def _languages(self) -> NDArray[np.uint8]:
        return everyday_words().take(self.words - int(EDGES[WORDS]))


@functools.cache
def everyday_words() -> NDArray[np.uint8]:
    """For each bucket of the text's words, the language in which it is an everyday word, or 0."""
    return np.frombuffer(lists.packaged(LANGUAGES_FILE), np.uint8)


def parts(buckets: Buckets) -> list[slice]:
    """Where the text's grams, its words, and the headers lie among ordered buckets."""
    words, headers = buckets.searchsorted(EDGES[WORDS : HEADER_WORDS + 1]).tolist()
    return [slice(0, words), slice(words, headers), slice(headers, len(buckets))]


def _repeated(runs: Iterable[tuple[str, int]]) -> list[str]:
    return [name for name, length in runs for _ in range(length)]


def _distinct(found: list[NDArray[np.int32]]) -> Buckets:
    ordered = np.concatenate(found)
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
