"""Fits the weights in learn/calibration.py to what simulated mailboxes made of unseen mail."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from imapsort.learn.calibration import Signals, Terms, terms

GOOD_MAIL_WEIGHT = 1.2  # most mailboxes get more good mail than these corpora do
_GROUPS = ("wording", "trust for spam", "trust for good mail", "rest")


class Observation(NamedTuple):
    signals: Signals
    is_spam: bool
    weight: float = 1.0


def fit(observations: Sequence[Observation]) -> dict[str, Terms]:
    """The weights with the least log loss, by L-BFGS."""
    found = [terms(each.signals) for each in observations]
    wording, trust, rest = (np.array([[*it[n].values()] for it in found], float) for n in range(3))
    names = [found[0][n] for n in (0, 1, 1, 2)]
    edges = np.cumsum([len(each) for each in names])
    is_spam = np.array([each.is_spam for each in observations])
    shares = np.where(is_spam, 1, GOOD_MAIL_WEIGHT) * [each.weight for each in observations]

    def loss(weights: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        of_wording, for_spam, for_good, of_rest = np.split(weights, edges[:-1])
        learned = wording @ of_wording
        is_for_spam = learned > 0
        trusted = expit(np.where(is_for_spam, trust @ for_spam, trust @ for_good))
        scores = rest @ of_rest + trusted * learned
        errors = shares * (expit(scores) - is_spam)
        by_trust = errors * learned * trusted * (1 - trusted)
        gradient = [
            (errors * trusted) @ wording,
            (by_trust * is_for_spam) @ trust,
            (by_trust * ~is_for_spam) @ trust,
            errors @ rest,
        ]
        total = shares @ np.logaddexp(0, np.where(is_spam, -scores, scores))
        return total + weights @ weights / 2, np.concatenate(gradient) + weights

    start = np.zeros(edges[-1])
    start[: len(observations[0].signals.learned)] = 0.3
    best = np.split(minimize(loss, start, jac=True, method="L-BFGS-B").x.round(3), edges[:-1])
    return {
        group: dict(zip(each, weights.tolist(), strict=True))
        for group, each, weights in zip(_GROUPS, names, best, strict=True)
    }
