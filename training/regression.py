"""A small logistic regression, for the weights that combine scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def logistic(
    rows: NDArray[Any],
    is_spam: NDArray[Any],
    shares: NDArray[Any],
    expected: NDArray[Any],
    pull: float,
) -> list[float]:
    """Weights that are drawn towards those expected, and keep their signs. By Newton's method."""
    weights = expected * 0.0
    for _ in range(30):
        chances = (1 + np.tanh(rows @ weights / 2)) / 2
        gradient = (shares * (chances - is_spam)) @ rows + pull * (weights - expected)
        hessian = (rows.T * (shares * chances * (1 - chances))) @ rows + pull * np.eye(len(weights))
        free = (weights != 0) | (gradient * expected <= 0)
        weights[free] -= np.linalg.solve(hessian[free][:, free], gradient[free])
        weights *= weights * expected >= 0
    return [round(each, 3) + 0.0 for each in weights.tolist()]
