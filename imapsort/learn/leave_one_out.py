"""A quick naive Bayes in which every message is scored by all the others, and not by itself."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.likeness import Hashes, distinct, wording, words
from imapsort.mail.message import Message

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]

_TABLE_SIZE = 1 << 18
_HEADERS = frozenset(
    "from to reply-to sender list-id x-mailer user-agent content-type precedence received".split()
)
_HEADER_CHARS = 1200
_SEPARATORS = str.maketrans("@.<>/", "     ")
_SMOOTHING = 0.3
_LARGEST_SCORE = 12.0  # in log odds, when all features agree


class LeaveOneOut:
    def __init__(self, messages: Sequence[Message]) -> None:
        found = [_features(message) for message in messages]
        self._lengths = np.array([len(each) for each in found])
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._features = np.concatenate(found)

    def scores(self, good: Mask, spam: Mask) -> Scores:
        """Rough log odds of spam for every message, given those taken as good and as spam."""
        fewer = min(good.sum(), spam.sum())
        if fewer < 2:
            return np.zeros(len(good))
        # Both classes are smoothed as the smaller needs, or all would lean to the larger.
        smoothing = np.float32(_SMOOTHING / fewer)
        ratios = np.log((self._rates(spam) + smoothing) / (self._rates(good) + smoothing))
        # Squaring lets a few strong features outweigh a page of harmless padding.
        votes = np.add.reduceat(ratios * np.abs(ratios), self._starts)
        possible = np.add.reduceat(ratios**2, self._starts) + 1
        return np.asarray(_LARGEST_SCORE * votes / possible, np.float64)

    def _rates(self, members: Mask) -> NDArray[np.float32]:
        """For each feature of each message, the share of the other members that have it."""
        own = members.repeat(self._lengths)
        counts = np.bincount(self._features[own], minlength=_TABLE_SIZE).astype(np.float32)
        others = (members.sum() - members).astype(np.float32).repeat(self._lengths)
        return np.asarray((counts[self._features] - own) / others, np.float32)


def _features(message: Message) -> Hashes:
    values = " ".join(value for name, value in message.headers if name in _HEADERS)
    names = [name for name, _ in message.headers]
    # The last word gives even an empty message a feature.
    around = " ".join([values[:_HEADER_CHARS], *message.links[:5], *message.traits, *names, "end"])
    found = np.concatenate([wording(message), ~words(around.translate(_SEPARATORS))])
    return distinct(found % _TABLE_SIZE)
