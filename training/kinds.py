"""Fits the weights that tell letters, notices, posts and mailings apart."""

import csv
import io
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from imapsort.learn.classifiers import Kind
from imapsort.learn.kind import BUCKET_BITS, Weights, features, signs
from imapsort.mail.domains import sender_site
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from training import written

EPOCHS = 8
LEARNING_RATE = 0.5
FOOTER_CHARS = 600

_PILES = {"bounces": Kind.NOTICE, "notices": Kind.NOTICE, "letters": Kind.POST}
_WRITTEN = {"letter": Kind.LETTER, "notice": Kind.NOTICE, "post": Kind.POST, "bulk": Kind.MAILING}
# How often mail of a kind is shown in the headers and build of each kind, in the order of `Kind`.
_SENT_LIKE = {
    Kind.LETTER: (75, 10, 0, 15),
    Kind.NOTICE: (10, 45, 5, 40),
    Kind.POST: (0, 0, 100, 0),
    Kind.MAILING: (2, 5, 3, 90),
}


class Example(NamedTuple):
    kind: Kind
    source: str
    family: str  # shared by one sender's mail
    message: Message


def real(corpora: Path) -> list[Example]:
    """The good mail of `today` and `world`. The lists in `world` have lost their headers."""
    with (corpora / "today-kinds.tsv").open() as rows:
        kinds = {corpora / name: Kind(kind) for kind, name in csv.reader(rows, delimiter="\t")}
    for pile, kind in _PILES.items():
        kinds |= dict.fromkeys(corpora.glob(f"today/good/{pile}/*.eml"), kind)
    kinds |= dict.fromkeys(corpora.glob("world/good/*/*.eml"), Kind.LETTER)
    examples = []
    for path, kind in sorted(kinds.items()):
        message = read(path.read_bytes()).message
        examples.append(Example(kind, path.parent.name, sender_site(message), message))
    return examples


def model_written() -> list[Example]:
    """Their sources are their languages."""
    examples = []
    for _, language, sample in written.samples():
        message = read(written.compose(sample)).message
        examples.append(Example(_WRITTEN[sample.kind], language, sender_site(message), message))
    return examples


def fit(examples: Sequence[Example], envelopes: Sequence[Example]) -> Weights:
    """AdaGrad on the cross-entropy. Each epoch shows the mail in other envelopes."""
    chance = random.Random(0)
    sizes = Counter(each.family for each in examples)
    by_kind, footers = defaultdict(list), defaultdict(list)
    for each in envelopes:
        by_kind[each.kind].append(each.message)
    for each in examples:
        if each.kind is Kind.MAILING:
            footers[each.source].append(each.message.text[-FOOTER_CHARS // 2 :])
    weights = np.zeros(((1 << BUCKET_BITS) + len(signs(Message())), len(Kind)), np.float32)
    squared = np.full(len(weights), 1e-3, np.float32)
    for _ in range(EPOCHS):
        for kind, source, family, message in chance.sample(examples, len(examples)):
            if chance.random() > sizes[family] ** -0.5:
                continue
            if kind in (Kind.LETTER, Kind.POST):
                kind = Kind.POST if chance.random() < 0.25 else Kind.LETTER
            [like] = chance.choices(list(Kind), _SENT_LIKE[kind])
            footer = chance.choice(footers.get(source) or footers["commercial"])
            envelope = chance.choice(by_kind[like])
            message = sent_like(envelope, message, footer if like is Kind.MAILING else "")
            if chance.random() < 0.15:
                message = message._replace(headers=(*message.headers, ("in-reply-to", "<a@b>")))
            rows, values = features(message)
            scores = values @ weights.take(rows, axis=0)
            errors = np.exp(scores - scores.max())
            errors /= errors.sum()
            errors[list(Kind).index(kind)] -= 1
            squared[rows] += values**2 * (errors @ errors)
            weights[rows] -= np.outer(LEARNING_RATE * values / np.sqrt(squared[rows]), errors)
    return weights


def sent_like(other: Message, message: Message, footer: str) -> Message:
    """A message's subject and text, and a footer, with the headers and build of another."""
    headers = (("subject", message.subject), *(it for it in other.headers if it[0] != "subject"))
    return other._replace(headers=headers, text=f"{message.text} {footer}")


def dump(weights: Weights) -> bytes:
    dumped = io.BytesIO()
    np.save(dumped, weights.astype("<f2"))
    return dumped.getvalue()
