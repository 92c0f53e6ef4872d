"""From the measures of each candidate folder to its probability, by one small hidden layer.

The weights have a row for each input and a last one for the output. Their last column is linear.
"""

import numpy as np

from imapsort.learn.filing.terms import Values

FILE = "filing.npy"


def probabilities(weights: Values, inputs: Values) -> Values:
    """A softmax over the rows of `inputs`. What is left of 1 is the chance of none of them."""
    odds = odds_of(weights, inputs)
    return np.asarray(odds / (1 + odds.sum()))


def odds_of(weights: Values, inputs: Values) -> Values:
    return np.asarray(np.exp(np.minimum(_hidden(weights, inputs) @ weights[-1], 30)))


def gradient(weights: Values, inputs: Values, errors: Values) -> Values:
    """Of the cross-entropy. An error is a row's probability, less 1 if it is the right folder."""
    hidden = _hidden(weights, inputs)
    slopes = 1 - hidden**2
    slopes[:, -1] = 1
    return np.vstack([inputs.T @ (slopes * weights[-1] * errors[:, None]), errors @ hidden])


def _hidden(weights: Values, inputs: Values) -> Values:
    sums = inputs @ weights[:-1]
    sums[:, :-1] = np.tanh(sums[:, :-1])
    return sums
