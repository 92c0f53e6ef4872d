"""What a mailbox's own mail teaches about wording: naive Bayes and three logistic regressions.

The regressions learn only what the built-in ones get wrong, and those stay as they are.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.features import EDGES, HEADER_GRAMS, SIZE, Buckets, parts
from imapsort.learn.prior import Tables, Values

_LEARNING_RATE = 3.0
_MARGIN = 2.0  # being right by less counts as an error
_HEAD_START = 0.3  # the share of the built-in score that each regression starts from
_USUAL_STRANGE_SHARE = 0.1
_EPSILON = 1e-4
_ROBINSON_STRENGTH = 0.075
_BAYES_SHRINKAGE = 70.0  # what the squared log ratios must add up to for half a vote


class Inputs(NamedTuple):
    buckets: Buckets
    parts: list[slice]
    values: Values  # of unit length in each part
    votes: Values  # Bayes's, for the words of the text and of the headers
    offsets: list[float]  # the built-in score of each part

    @property
    def voters(self) -> slice:
        return slice(self.parts[1].start, self.parts[1].start + len(self.votes))


class Wording:
    def __init__(self, prior: Tables) -> None:
        self._prior = prior
        self._examples = np.zeros(2, np.int64)  # good, spam
        # In how many examples of each class each feature stood.
        self._counts = (np.zeros(SIZE, np.uint16), np.zeros(SIZE, np.uint16))
        self._weights = np.zeros(SIZE, np.float32)
        self._squared = np.zeros(SIZE, np.float32)  # the sums of squared gradients

    @property
    def goods(self) -> int:
        return int(self._examples[0])

    @property
    def spams(self) -> int:
        return int(self._examples[1])

    def count(self, buckets: Buckets, is_spam: bool, change: int) -> None:
        self._examples[int(is_spam)] = max(self._examples[int(is_spam)] + change, 0)
        counts = self._counts[is_spam]
        changed = counts.take(buckets).astype(np.int32) + change
        counts[buckets] = np.minimum(np.maximum(changed, 0), 0xFFFF)

    def inputs(self, buckets: Buckets, offsets: list[float]) -> Inputs:
        """A feature that Bayes finds telling gets a greater value, unless it is a header's gram.

        Votes are squared log ratios, so that a few strong words outweigh a page of padding.
        """
        found = parts(buckets)
        ratios = self._log_ratios(buckets[: buckets.searchsorted(EDGES[HEADER_GRAMS])])
        values = np.ones(len(buckets), np.float32)
        values[: len(ratios)] += np.abs(ratios)
        for each in (values[part] for part in found):
            each /= math.sqrt(_dot(each, each) + 1)
        of_words = ratios[found[1].start :]
        votes = (
            of_words * np.abs(of_words) / np.float32(_dot(of_words, of_words) + _BAYES_SHRINKAGE)
        )
        return Inputs(buckets, found, values, votes, offsets)

    def scores(self, inputs: Inputs) -> list[float]:
        """What each regression adds to its offset, and then Bayes's vote, from -1 to 1."""
        products = self._weights.take(inputs.buckets) * inputs.values
        return [*(_total(products[part]) for part in inputs.parts), _total(inputs.votes)]

    def shares(self, inputs: Inputs, weights: list[float]) -> Values:
        """Each feature's share of the sum of the scores, when they have these weights."""
        shares = self._weights.take(inputs.buckets) * inputs.values
        for part, weight in zip(inputs.parts, weights, strict=False):
            shares[part] *= weight
        shares[inputs.voters] += weights[-1] * inputs.votes
        return shares

    def step(self, inputs: Inputs, is_spam: bool, projection: float) -> None:
        """One AdaGrad step of each regression.

        With a projection of 1 the step leaves the other class's mean score as it was, and so
        works only on what is peculiar to this message.
        """
        sign = 1 if is_spam else -1
        for part, offset in zip(inputs.parts, inputs.offsets, strict=True):
            buckets, values = inputs.buckets[part], inputs.values[part]
            weights = self._weights.take(buckets)
            lead = sign * (_HEAD_START * offset + _dot(weights, values)) - _MARGIN
            gradient = values * np.float32(sign / (1 + math.exp(min(lead, 30))))
            squared = self._squared.take(buckets) + gradient * gradient
            change = _LEARNING_RATE * gradient / np.sqrt(squared + _EPSILON)
            other = self._counts[not is_spam].take(buckets).astype(np.float32)
            change -= other * (projection * _dot(other, change) / (_dot(other, other) + 1e-9))
            self._squared[buckets], self._weights[buckets] = squared, weights + change

    def strange_share(self, words: Buckets) -> float:
        """The share of these words that no good mail has, here or built in, beyond the usual."""
        known = self._counts[0].take(words) | self._prior.good_rates.codes.take(words)
        strange = len(words) - int(np.count_nonzero(known))
        return (strange - _USUAL_STRANGE_SHARE * len(words)) / (len(words) + 10)

    def arrays(self) -> list[NDArray[Any]]:
        """All that was learned. While most features are unused, those are left out."""
        tables: list[NDArray[Any]] = [self._weights, self._squared, *self._counts]
        (used,) = np.logical_or.reduce([table != 0 for table in tables]).nonzero()
        if len(used) > SIZE / 3:
            return [self._examples, *tables]
        return [self._examples, *(table[used] for table in tables), used.astype(np.int32)]

    def restore(self, arrays: list[NDArray[Any]]) -> None:
        self._examples, weights, squared, good, spam, *used = arrays
        if used:
            places = used[0].astype(np.intp)
            self._weights[places], self._squared[places] = weights, squared
            self._counts[0][places], self._counts[1][places] = good, spam
        else:
            self._weights, self._squared, self._counts = weights, squared, (good, spam)

    def _log_ratios(self, buckets: Buckets) -> Values:
        """ln(P(feature|spam) / P(feature|good)), drawn towards 0 for rare features (Robinson)."""
        goods, spams = self._examples.tolist()
        in_good, in_spam = (counts.take(buckets).astype(np.float32) for counts in self._counts)
        good_rate, spam_rate = in_good * (1 / max(goods, 1)), in_spam * (1 / max(spams, 1))
        sightings = (in_good + in_spam) / (good_rate + spam_rate + 1e-12)
        # What is as common in other people's good mail does not speak for spam.
        elsewhere = self._prior.good_rates.take(buckets)
        good_rate = np.maximum(good_rate, np.minimum(spam_rate, elsewhere))
        ratios: Values = np.log(
            (_ROBINSON_STRENGTH + sightings * spam_rate)
            / (_ROBINSON_STRENGTH + sightings * good_rate)
        )
        # Absence from a class that has hardly been seen says nothing.
        fewer = min(goods, spams)
        return ratios * (fewer / (fewer + 3))


def _total(values: Values) -> float:
    return float(np.add.reduce(values))


def _dot(left: Values, right: Values) -> float:
    # Not through BLAS, whose rounding depends on the processor and on where the arrays lie.
    return _total(left * right)
