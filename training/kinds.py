"""Fits the weights that tell letters, notices, posts and mailings apart."""

import csv
import io
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from imapsort.learn.classifiers import Kind
from imapsort.learn.kind import BUCKET_BITS, KindWeights, features, signs
from imapsort.mail.domains import sender_site
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from training import written

EPOCHS = 10
LEARNING_RATE = 0.25
FOOTER_CHARS = 500
# A mailbox has far more mailings, and real mail of firms says more than model-written mail.
MAILING_WEIGHT, FIRM_WEIGHT = 2, 3

_PILES = {"bounces": Kind.NOTICE, "notices": Kind.NOTICE, "letters": Kind.POST}
_WRITTEN = {"letter": Kind.LETTER, "notice": Kind.NOTICE, "post": Kind.POST, "bulk": Kind.MAILING}
# How often mail of a kind is shown with the headers and build of each kind, in the order of `Kind`.
_SENT_LIKE = {
    Kind.LETTER: (85, 10, 0, 5),
    Kind.NOTICE: (15, 45, 5, 35),
    Kind.POST: (0, 0, 95, 5),
    Kind.MAILING: (6, 6, 3, 85),
}
# How often it is shown with the end of some mailing under it.
_WITH_FOOTER = {Kind.LETTER: 0.1, Kind.NOTICE: 0.7, Kind.POST: 0.05, Kind.MAILING: 0.3}
# How often other mail is shown in no known language, so that such mail is never surely a mailing.
_SCRAMBLED, _SCRAMBLED_CHARS = 0.04, 150
# People write to a list as they write to each other. How often each is shown as a post:
_AS_POST = {Kind.LETTER: 0.2, Kind.POST: 0.5}
# How often any mail is given these headers, as sales tools and newsletter services add them.
_ADDED = {"list-unsubscribe": 0.1, "in-reply-to": 0.2}


class Example(NamedTuple):
    kind: Kind
    source: str
    family: str  # shared by one sender's mail
    message: Message


def real(corpora: Path) -> list[Example]:
    """The good mail of `today` and `world`. The lists in `world` have lost their headers."""
    kinds = labelled(corpora / "today-kinds.tsv")
    for pile, kind in _PILES.items():
        kinds |= dict.fromkeys(corpora.glob(f"today/good/{pile}/*.eml"), kind)
    kinds |= dict.fromkeys(corpora.glob("world/good/*/*.eml"), Kind.LETTER)
    return examples_in(kinds)


def labelled(index: Path) -> dict[Path, Kind]:
    """Each line of the index has a kind, a tab, and a path relative to the index."""
    with index.open() as rows:
        return {index.parent / name: Kind(kind) for kind, name in csv.reader(rows, delimiter="\t")}


def examples_in(kinds: dict[Path, Kind]) -> list[Example]:
    messages = {path: read(path.read_bytes()).message for path in sorted(kinds)}
    return [Example(kinds[at], at.parent.name, sender_site(it), it) for at, it in messages.items()]


def model_written() -> list[Example]:
    """Their sources are their languages."""
    examples = []
    for _, language, sample in written.samples():
        message = read(written.compose(sample)).message
        examples.append(Example(_WRITTEN[sample.kind], language, sender_site(message), message))
    return examples


def fit(examples: Sequence[Example], envelopes: Sequence[Example]) -> KindWeights:
    """AdaGrad on the cross-entropy. The `envelopes` are real mail, whose headers are borrowed."""
    weights = np.zeros(((1 << BUCKET_BITS) + len(signs(Message())), len(Kind)), np.float32)
    squared = np.full(len(weights), 1e-3, np.float32)
    for kind, message in _augmented(examples, envelopes):
        rows, values = features(message)
        scores = values @ weights.take(rows, axis=0)
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[list(Kind).index(kind)] -= 1
        squared[rows] += values**2 * (errors @ errors)
        weights[rows] -= np.outer(LEARNING_RATE * values / np.sqrt(squared[rows]), errors)
    return weights


def _augmented(
    examples: Sequence[Example], envelopes: Sequence[Example]
) -> Iterator[tuple[Kind, Message]]:
    """The examples in a random order, each time sent in another way.

    So the model cannot rely on a header or a footer that mail of another kind may have too.
    """
    chance, sizes = random.Random(0), Counter(each.family for each in examples)
    sent_as = {kind: [each.message for each in envelopes if each.kind is kind] for kind in Kind}
    footers = defaultdict(list)
    for each in examples:
        if each.kind is Kind.MAILING:
            footers[each.source].append(each.message.text)
    shares = [_weight(each) / math.sqrt(sizes[each.family]) for each in examples]
    for kind, source, _, message in chance.choices(examples, shares, k=EPOCHS * len(examples)):
        if kind in _AS_POST:
            kind = Kind.POST if chance.random() < _AS_POST[kind] else Kind.LETTER
        if kind is not Kind.MAILING and chance.random() < _SCRAMBLED:
            message = _scrambled(message, chance)
        [like] = chance.choices(list(Kind), _SENT_LIKE[kind])
        footer = chance.choice(footers[chance.choice([source, "commercial"])] or [""])
        has_footer = chance.random() < _WITH_FOOTER[kind]
        footer = footer[-chance.randrange(1, FOOTER_CHARS) :] if has_footer else ""
        message = sent_like(chance.choice(sent_as[like]), message, footer)
        added = [(name, "") for name, rate in _ADDED.items() if chance.random() < rate]
        yield kind, message._replace(headers=(*message.headers, *added))


def _scrambled(message: Message, chance: random.Random) -> Message:
    """Its start, with each letter of the alphabet exchanged for another."""
    cipher = str.maketrans(ascii_lowercase, "".join(chance.sample(ascii_lowercase, 26)))
    subject, text = message.subject.lower(), message.text[:_SCRAMBLED_CHARS].lower()
    return Message((("subject", subject.translate(cipher)),), text.translate(cipher))


def _weight(example: Example) -> int:
    by_kind = MAILING_WEIGHT if example.kind is Kind.MAILING else 1
    return by_kind * (FIRM_WEIGHT if example.source in ("commercial", "notices") else 1)


def sent_like(other: Message, message: Message, footer: str) -> Message:
    """A message's subject and text, and a footer, with the headers and build of another."""
    headers = (("subject", message.subject), *(it for it in other.headers if it[0] != "subject"))
    return other._replace(headers=headers, text=f"{message.text} {footer}")


def dump(weights: KindWeights) -> bytes:
    dumped = io.BytesIO()
    np.save(dumped, weights.astype("<f2"))
    return dumped.getvalue()
