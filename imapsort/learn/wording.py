"""The mathematics of wording: a Bayes vote and three logistic regressions over hashed features.

All start from the built-in knowledge, which stays as it is. What is learned is kept beside it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.features import EDGES, HEADER_GRAMS, SIZE, WORDS, Buckets
from imapsort.learn.prior import Prior, Values

# Of the regressions on words, on the text's grams and on the header's.
_SAY = (1.0, 0.35, 0.35)
_RATES = (1.7, 2.4, 2.4)

_BAYES_SAY = 5.0
_BAYES_DOUBT = 70.0  # what the squared votes must add up to for half of that say
_BAYES_HALF_AT = 5  # examples of the rarer class
_ROBINSON_DOUBT = 0.075
_TELLING = 0.3  # the log ratio from which a word is on one side

# Familiar features lean to the class that has more examples, and this is taken back.
_LEAN = 2.4
_LEAN_FROM = 20  # examples of each class

# A word is strange if no good mail has it, this mailbox's or the built-in. Spam has more of those.
_STRANGE_SAY = 24.0
_USUAL_STRANGE_SHARE = 0.315
_MOST_STRANGE_SHARE = 0.55  # since in an unknown language nearly all are


class Inputs(NamedTuple):
    buckets: Buckets
    stretches: list[slice]  # of the buckets, for each regression
    text: slice  # the text's words, with which the first stretch ends
    values: Values  # of unit length in each stretch
    word_ratios: Values  # for the first stretch
    head_starts: list[float]  # the built-in knowledge's part of each regression


class Scores(NamedTuple):
    built_in: float
    learned: float
    familiarity: float  # the share of the text's words that Bayes has on the side of spam


class Wording:
    def __init__(self, prior: Prior, pace: float = 1.0) -> None:
        self.prior = prior
        self._rates = [pace * rate for rate in _RATES]
        self.examples = np.zeros(2, np.int64)  # good, spam
        # In how many examples of each class each feature stood.
        self.counts = (np.zeros(SIZE, np.uint16), np.zeros(SIZE, np.uint16))
        self.weights = np.zeros(SIZE, np.float32)
        self.squared_gradients = np.zeros(SIZE, np.float32)

    def arrays(self) -> list[NDArray[Any]]:
        """All that was learned. While most features are unused, those are left out."""
        tables: list[NDArray[Any]] = [self.weights, self.squared_gradients, *self.counts]
        (used,) = np.logical_or.reduce([table != 0 for table in tables]).nonzero()
        if len(used) > SIZE / 3:
            return [self.examples, *tables]
        return [self.examples, *(table[used] for table in tables), used.astype(np.int32)]

    def restore(self, arrays: list[NDArray[Any]]) -> None:
        self.examples, weights, squared, good, spam, *used = arrays
        if used:
            places = used[0].astype(np.intp)
            self.weights[places], self.squared_gradients[places] = weights, squared
            self.counts[0][places], self.counts[1][places] = good, spam
        else:
            self.weights, self.squared_gradients, self.counts = weights, squared, (good, spam)

    @property
    def goods(self) -> int:
        return int(self.examples[0])

    @property
    def spams(self) -> int:
        return int(self.examples[1])

    def count(self, buckets: Buckets, is_spam: bool, change: int) -> None:
        self.examples[int(is_spam)] = max(self.examples[int(is_spam)] + change, 0)
        counts = self.counts[is_spam]
        changed = counts.take(buckets).astype(np.int32) + change
        counts[buckets] = np.minimum(np.maximum(changed, 0), 0xFFFF)

    def inputs(self, buckets: Buckets) -> Inputs:
        """Words and text that Bayes finds telling count for more; headers gain nothing by it."""
        words, grams, headers = buckets.searchsorted(EDGES[WORDS : HEADER_GRAMS + 1]).tolist()
        stretches = [slice(grams), slice(grams, headers), slice(headers, None)]
        ratios = self._log_ratios(buckets[:headers])
        values = np.ones(len(buckets), np.float32)
        values[:headers] += np.abs(ratios)
        known, head_starts = self.prior.weights.take(buckets), []
        for stretch in stretches:
            part = values[stretch]
            part /= math.sqrt(_dot(part, part) + 1)
            head_starts.append(_total(known[stretch]) * _even(part))
        return Inputs(buckets, stretches, slice(words, grams), values, ratios[:grams], head_starts)

    def scores(self, inputs: Inputs) -> Scores:
        products = self.weights.take(inputs.buckets) * inputs.values
        votes, conviction = self._votes(inputs.word_ratios)
        lean = math.log((self.spams + _LEAN_FROM) / (self.goods + _LEAN_FROM))
        regressions = _weighed([_total(products[stretch]) for stretch in inputs.stretches])
        learned = regressions + _total(votes) - _LEAN * conviction * lean
        learned += self._strangeness(inputs.buckets[inputs.text])
        in_text = inputs.word_ratios[inputs.text]
        spam_words = np.count_nonzero(in_text > _TELLING)
        return Scores(_weighed(inputs.head_starts), learned, int(spam_words) / (len(in_text) + 20))

    def shares(self, inputs: Inputs) -> tuple[Values, Values]:
        """Each feature's share of the built-in score, and of the learned one."""
        known = self.prior.weights.take(inputs.buckets)
        learned = self.weights.take(inputs.buckets) * inputs.values
        for stretch, say in zip(inputs.stretches, _SAY, strict=True):
            known[stretch] *= say * _even(known[stretch])
            learned[stretch] *= say
        learned[inputs.stretches[0]] += self._votes(inputs.word_ratios)[0]
        words = inputs.buckets[inputs.text]
        learned[inputs.text] += self._strangeness(words) / max(len(words), 1)
        return known, learned

    def step(self, inputs: Inputs, is_spam: bool, margin: float, restraint: float) -> None:
        """One step of each regression, with a learning rate for each feature (AdaGrad).

        With a margin, being barely right counts as an error. With full restraint the step leaves
        the other class's mean score as it was, and so works on what is peculiar to this message.
        """
        sign = 1 if is_spam else -1
        regressions = zip(inputs.stretches, self._rates, inputs.head_starts, strict=True)
        for stretch, rate, known in regressions:
            buckets, values = inputs.buckets[stretch], inputs.values[stretch]
            weights = self.weights.take(buckets)
            lead = sign * (known + _dot(weights, values)) - margin
            gradient = values * np.float32(sign / (1 + math.exp(min(lead, 30))))
            squared = self.squared_gradients.take(buckets) + gradient * gradient
            inertia = np.sqrt(squared + self.prior.squared.take(buckets) + np.float32(1e-7))
            change = np.divide(rate * gradient, inertia, dtype=np.float32)
            if restraint:
                other = self.counts[not is_spam].take(buckets).astype(np.float32)
                change -= other * (restraint * _dot(other, change) / (_dot(other, other) + 1e-9))
            self.squared_gradients[buckets] = squared
            self.weights[buckets] = weights + change

    def _votes(self, ratios: Values) -> tuple[Values, float]:
        """Each word's vote, and from 0 to 1 how much Bayes has to go by.

        Squaring lets a few strong features outweigh a page of harmless padding.
        """
        squared, fewer = _dot(ratios, ratios), min(self.examples.tolist())
        say = _BAYES_SAY * fewer / (fewer + _BAYES_HALF_AT) / (squared + _BAYES_DOUBT)
        return ratios * np.abs(ratios) * np.float32(say), squared / (squared + 2 * _BAYES_DOUBT)

    def _strangeness(self, words: Buckets) -> float:
        known = np.count_nonzero(self.counts[0].take(words) + self.prior.good_rates.take(words))
        strange = min(len(words) - int(known), _MOST_STRANGE_SHARE * len(words))
        excess = (strange - _USUAL_STRANGE_SHARE * len(words)) / (len(words) + 20)
        return _STRANGE_SAY * excess * self.goods / (self.goods + 20)

    def _log_ratios(self, buckets: Buckets) -> Values:
        """ln(P(feature|spam) / P(feature|good)), drawn towards 0 for rare features (Robinson)."""
        goods, spams = self.examples.tolist()
        in_good, in_spam = (counts.take(buckets).astype(np.float32) for counts in self.counts)
        good_rate, spam_rate = in_good * (1 / max(goods, 1)), in_spam * (1 / max(spams, 1))
        sightings = (in_good + in_spam) / (good_rate + spam_rate + 1e-12)
        # What is as common in other people's good mail does not speak for spam.
        elsewhere = self.prior.good_rates.take(buckets)
        good_rate = np.maximum(good_rate, np.minimum(spam_rate, elsewhere))
        ratios: Values = np.log(
            (_ROBINSON_DOUBT + sightings * spam_rate) / (_ROBINSON_DOUBT + sightings * good_rate)
        )
        # Absence from a class that has hardly been seen says nothing.
        fewer = min(goods, spams)
        return ratios * (fewer / (fewer + 3))


def _even(features: Values) -> float:
    """Each feature's value while all count alike, as they do in the built-in knowledge."""
    return 1 / math.sqrt(len(features) + 1)


def _weighed(regressions: list[float]) -> float:
    return sum(say * each for say, each in zip(_SAY, regressions, strict=True))


def _total(values: Values) -> float:
    return float(np.add.reduce(values))


def _dot(left: Values, right: Values) -> float:
    # Not through BLAS, whose rounding depends on the processor and on where the arrays lie.
    return _total(left * right)
