"""From what a backtest counted to what may be expected. benchmarks/forecast.py checks it."""

import math
from typing import NamedTuple

# The odds of an outcome change by up to this from one stretch of mail to the next.
_DRIFT = 2.0
# And they are about this much lower for the spam that a provider lets through than for its catch.
_HARDER = 2.0
# The odds of a catch grow about as the spam that it has met does, and it will soon meet so many.
_SPAM_AHEAD = 50
# A few spam say little: beside the test stands the usual catch, with the weight of so many.
_USUAL_CATCH, USUAL_WEIGHT = 0.8, 5
# In standard deviations: 80% and 90%. Junking good mail is the worse surprise.
_SPAM_MARGIN, _GOOD_MAIL_MARGIN = 1.28, 1.645


class Outlook(NamedTuple):
    """Shares of the coming mail that will be junked."""

    low: float
    likely: float
    high: float


def for_spam(caught: int, tested: int, *, doubted: int, met: int, past_provider: bool) -> Outlook:
    """At the worst, all that is doubted is spam that it misses. `met` counts all spam so far."""
    change = (1 + _SPAM_AHEAD / met) / (1 if past_provider else _HARDER)
    own = _times_odds(change, (caught + 0.5) / (tested + 1))
    likely = (own * tested + _USUAL_CATCH * USUAL_WEIGHT) / (tested + USUAL_WEIGHT)
    low = _times_odds(1 / _DRIFT, _wilson(likely * tested, tested + doubted, -_SPAM_MARGIN))
    high = _times_odds(_DRIFT, _wilson(likely * tested, tested, _SPAM_MARGIN))
    # This mailbox may be no usual one, so the test's own result is never ruled out.
    return Outlook(min(low, caught / tested), likely, max(high, caught / tested))


def for_good_mail(junked: int, tested: int) -> Outlook:
    return Outlook(
        _times_odds(1 / _DRIFT, _wilson(junked, tested, -_GOOD_MAIL_MARGIN)),
        junked / tested,
        _times_odds(_DRIFT, _wilson(junked, tested, _GOOD_MAIL_MARGIN)),
    )


def _wilson(part: float, whole: int, deviations: float) -> float:
    """One end of the Wilson interval: the lower for a negative number."""
    square = deviations**2
    reach = deviations * math.sqrt(part * (whole - part) / whole + square / 4)
    return round((part + square / 2 + reach) / (whole + square), 9)


def _times_odds(factor: float, share: float) -> float:
    return factor * share / (factor * share + (1 - share))
