"""From all the evidence on a message to its log odds of spam. training/calibration.py fits it.

    score = built-in witness + history + trust * learned wording

No mailbox has every sort of mail, and on a new sort its wording is far off. So the trust in it,
from 0 to 1, grows with the mailbox's examples, above all those of the message's own kind.
"""

import math
from collections.abc import Mapping
from operator import mul
from typing import NamedTuple

from imapsort.learn.classifiers import Caution, Thresholds

# The probabilities of spam above which a message is a close call, and is junked.
_LIMITS = {Caution.CAREFUL: (0.7, 0.99), Caution.BALANCED: (0.6, 0.95), Caution.EAGER: (0.4, 0.85)}
FEW = 20  # examples, from which their number begins to matter
# In a grown mailbox, the fitted odds understate spam among mail of a familiar kind and language.
_BOLDER, _GROWN = 0.8, 500

Terms = dict[str, float]


class Signals(NamedTuple):
    """All that the score is made from."""

    built_in: float  # less the facts that are usual in this mailbox
    learned: list[float]  # by the regressions on grams, words and headers, and by Bayes
    strange_words: float  # the share that no good mail has, beyond what is usual
    origins: list[float]  # log ratios of spam to good mail, from the speaker and the site
    answers_kept_mail: bool
    goods: int
    spams: int
    kind_is_familiar: float
    language_is_familiar: bool
    is_authentic: bool
    is_bare: bool  # it has no sender, as is usual in this mailbox, so wording is all there is


class Slopes(NamedTuple):
    """A score, and what each signal that can be shown to the user was multiplied by."""

    score: float
    built_in: float
    learned: list[float]
    origins: list[float]
    answers_kept_mail: float


def thresholds(caution: Caution) -> Thresholds:
    return Thresholds(*(math.log(limit / (1 - limit)) for limit in _LIMITS[caution]))


def terms(signals: Signals) -> tuple[Terms, Terms, Terms]:
    """The terms of the learned wording, of the trust in it, and of the rest of the score."""
    goods, spams = math.log1p(signals.goods / FEW), math.log1p(signals.spams / FEW)
    grown, is_bare = signals.goods / (signals.goods + FEW), signals.is_bare
    wording = dict(zip(("grams", "words", "headers", "bayes"), signals.learned, strict=True))
    wording |= {
        "start": grown,
        "imbalance": spams - goods,
        "strange words": grown * signals.strange_words,
    }
    trust = {
        "start": 1.0,
        "goods": goods,
        "spams": spams,
        "familiar kind": signals.kind_is_familiar,
        "authentic": signals.is_authentic,
        "no sender": is_bare,
    }
    rest = dict(zip(("speaker", "site"), signals.origins, strict=True))
    rest |= {
        "answers kept mail": signals.answers_kept_mail,
        "start": 1.0,
        "no sender, goods": goods * is_bare,
        "built in": signals.built_in,
        "built in, for spam": max(signals.built_in, 0),
        "built in, no sender": signals.built_in * is_bare,
    }
    return wording, trust, rest


def slopes(signals: Signals, weights: Mapping[str, Terms]) -> Slopes:
    wording, trust, rest = terms(signals)
    learned = _dot(wording, weights["wording"])
    side = "trust for spam" if learned > 0 else "trust for good mail"
    trusted = (1 + math.tanh(_dot(trust, weights[side]) / 2)) / 2
    of_rest = weights["rest"]
    built_in = of_rest["built in"] + of_rest["built in, for spam"] * (signals.built_in > 0)
    score = _dot(rest, of_rest) + trusted * learned
    seen = min(signals.goods, 4 * signals.spams) ** 2 * signals.language_is_familiar
    bold = 1 + _BOLDER * (score > 0) * signals.kind_is_familiar * seen / (seen + _GROWN**2)
    return Slopes(
        bold * score,
        bold * (built_in + of_rest["built in, no sender"] * signals.is_bare),
        [bold * trusted * each for each in weights["wording"].values()][: len(signals.learned)],
        [bold * of_rest["speaker"], bold * of_rest["site"]],
        bold * of_rest["answers kept mail"],
    )


def _dot(terms: Terms, weights: Terms) -> float:
    return float(sum(map(mul, terms.values(), weights.values())))
