"""The threshold, fitted to the scores that the user's own ham had before it was learned."""

import math
from collections.abc import Sequence

from imapsort.classifier import Caution

HISTORY = 2000
WARM_UP = 5

USUAL = 2.4
PLAIN_SPAM = 9.0
OUTLIERS = 4
SLOPE = 1.3
TRUST_AT = 1500
FEW = 25.0


def fit(ham_scores: Sequence[float], fewest_examples: int, caution: Caution) -> float:
    fitted = USUAL
    if len(ham_scores) > OUTLIERS:
        ranked = sorted(ham_scores, reverse=True)
        share_above = (OUTLIERS + 1) / len(ranked)
        own = min(ranked[OUTLIERS], PLAIN_SPAM)
        own += SLOPE * math.log(share_above * Caution.BALANCED.ham_per_mistake)
        trust = len(ranked) / (len(ranked) + TRUST_AT)
        fitted += trust * (max(own, 0.0) - USUAL)
    wish = SLOPE * math.log(caution.ham_per_mistake / Caution.BALANCED.ham_per_mistake)
    return fitted + wish + FEW / max(fewest_examples, 1)
