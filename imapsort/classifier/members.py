"""The mathematics of the default classifier: Bayes counts and logistic regression over buckets."""

import math

import numpy as np
from numpy.typing import NDArray

Buckets = NDArray[np.intp]
Values = NDArray[np.float32]

_ROBINSON_STRENGTH = 0.3
_BAYES_DOUBT = 150.0


class Bayes:
    """In how many messages of each class each feature stood."""

    def __init__(self, bits: int) -> None:
        self.ham = np.zeros(1 << bits, np.float32)
        self.spam = np.zeros(1 << bits, np.float32)
        self.messages = np.zeros(2, np.int64)  # ham, spam

    def count(self, buckets: Buckets, is_spam: bool, times: int) -> None:
        counts = self.spam if is_spam else self.ham
        counts[buckets] = np.maximum(counts[buckets] + times, 0)
        self.messages[int(is_spam)] = max(self.messages[int(is_spam)] + times, 0)

    def log_ratios(self, buckets: Buckets) -> Values:
        """ln(P(feature|spam) / P(feature|ham)), drawn towards 0 for rare features (Robinson)."""
        hams, spams = self.messages.tolist()
        in_ham, in_spam = self.ham[buckets], self.spam[buckets]
        ham_rate, spam_rate = in_ham / max(hams, 1), in_spam / max(spams, 1)
        sightings = (in_ham + in_spam) / (ham_rate + spam_rate + 1e-12)
        doubt = _ROBINSON_STRENGTH / 2
        ratios = np.log((doubt + sightings * spam_rate) / (doubt + sightings * ham_rate))
        # Absence from a class that has hardly been seen says nothing.
        fewer = min(hams, spams)
        return np.asarray(ratios * (fewer / (fewer + 3)), np.float32)


def bayes_shares(log_ratios: Values) -> Values:
    """Each feature's vote. They add up to between -1 and 1, however long the message is.

    Squaring lets a few strong features outweigh a page of harmless padding.
    """
    votes = log_ratios * np.abs(log_ratios)
    result: Values = votes / (float(np.abs(votes).sum()) + _BAYES_DOUBT)
    return result


class Regression:
    """Online logistic regression, with a learning rate for each feature (AdaGrad)."""

    def __init__(self, bits: int, rate: float) -> None:
        self.weights = np.zeros(1 << bits, np.float32)
        self.squared_gradients = np.zeros(1 << bits, np.float32)
        self._rate = rate

    def shares(self, buckets: Buckets, values: Values) -> Values:
        return self.weights[buckets] * values

    def step(self, buckets: Buckets, values: Values, is_spam: bool, margin: float = 0.0) -> None:
        """One step towards the label. With a margin, being barely right counts as an error."""
        weights = self.weights[buckets]
        sign = 1 if is_spam else -1
        lead = sign * float((weights * values).sum()) - margin
        gradient = values * (sign / (1 + math.exp(min(lead, 30))))
        squared = self.squared_gradients[buckets] + gradient * gradient
        self.squared_gradients[buckets] = squared
        self.weights[buckets] = weights + self._rate * gradient / np.sqrt(squared + 1e-7)


def unit_length(values: Values) -> Values:
    return values / np.float32(math.sqrt(float((values * values).sum()) + 1))
