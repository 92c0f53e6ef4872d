"""The everyday words of 42 languages, from the package wordfreq by Robyn Speer (CC BY-SA 4.0)."""

import itertools
import string
from collections import Counter

import numpy as np
import wordfreq
from numpy.typing import NDArray

from imapsort.learn.features import EDGES, WORDS, Features
from imapsort.learn.spelling import spaced
from imapsort.mail.message import Message

EVERYDAY_FROM = 5e-5  # a word's share of running text

# A language's number is its place here.
NAMES = ["", "en", *sorted(wordfreq.available_languages("small").keys() - {"en"})]


def everyday_words() -> NDArray[np.uint8]:
    """For each bucket of the text's words, the language that uses it most, if any does daily."""
    highest = np.full(EDGES[WORDS + 1] - EDGES[WORDS], EVERYDAY_FROM)
    languages = np.zeros(len(highest), np.uint8)
    for number, name in enumerate(NAMES[1:], 1):
        shares = _shares(name)
        languages[shares > highest] = number
        highest = np.maximum(highest, shares)
    # Marks and digits are so frequent that one in a word's bucket would decide the language.
    for first, second in itertools.product(string.punctuation + string.digits, repeat=2):
        languages[_buckets(f"{first} {first}{second} {first * 3}")] = 0
    return languages


def _shares(language: str) -> NDArray[np.float64]:
    """Of running text, for each bucket. In scripts without spaces, each character is a word."""
    tokens: Counter[str] = Counter()
    for word, share in wordfreq.get_frequency_dict(language, "small").items():
        for token in spaced(word).split():
            tokens[token] += share
    shares = np.zeros(EDGES[WORDS + 1] - EDGES[WORDS])
    for token, share in tokens.items():
        if share > EVERYDAY_FROM and not any(map(str.isdigit, token)):
            buckets = _buckets(token)
            if len(buckets) == 1:
                shares[buckets] += share
    return shares


def _buckets(text: str) -> NDArray[np.intp]:
    return Features(Message(text=text)).words - int(EDGES[WORDS])
