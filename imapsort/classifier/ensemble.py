"""The default classifier: the weighted sum of a Bayes vote and three logistic regressions."""

import io
import zipfile
import zlib
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imapsort.classifier import Caution, Evidence, Label, threshold
from imapsort.classifier.features import GRAM_BITS, WORD_BITS, Features, Fields, Name, extract
from imapsort.classifier.members import Bayes, Regression, Values, bayes_shares, unit_length
from imapsort.message import Message

_BAYES_WEIGHT = 4.0
_REGRESSION_WEIGHTS = (1.0, 0.35, 0.4)  # in the order of Features
_RATES = (1.0, 1.4, 1.4)

# A verdict is repeated until the message scores this far on the user's side.
_VERDICT_MARGIN = 8.0
_VERDICT_STEPS = 12


class Ensemble:
    def __init__(self) -> None:
        self._bayes = Bayes(WORD_BITS)
        self._regressions = list(map(Regression, (WORD_BITS, GRAM_BITS, GRAM_BITS), _RATES))
        # What recent ham scored before it was learned, by fingerprint, oldest first.
        self._ham_scores: dict[int, float] = {}

    def score(self, message: Message) -> float:
        features = extract(message)
        return self._total(features, *self._inputs(features))

    def threshold(self, caution: Caution) -> float:
        fewest = int(self._bayes.messages.min())
        return threshold.fit(list(self._ham_scores.values()), fewest, caution)

    def learn(self, message: Message, label: Label, *, verdict: bool = False) -> None:
        features, is_spam = extract(message), label is Label.SPAM
        ratios, values = self._inputs(features)
        if not is_spam and self._bayes.messages.min() >= threshold.WARM_UP:
            self._ham_scores[_fingerprint(features)] = self._total(features, ratios, values)
            if len(self._ham_scores) > threshold.HISTORY:
                del self._ham_scores[next(iter(self._ham_scores))]
        self._step(features, values, is_spam, 0.0)
        self._bayes.count(features.words, is_spam, 1)
        if verdict:
            self._insist(features, is_spam)

    def unlearn(self, message: Message, label: Label) -> None:
        """Exact for Bayes. The regressions keep a trace until the model is rebuilt."""
        features = extract(message)
        self._bayes.count(features.words, label is Label.SPAM, -1)
        self._ham_scores.pop(_fingerprint(features), None)

    def evidence(self, message: Message) -> list[Evidence]:
        """The weights add up to the score."""
        fields, features = Fields.of(message), extract(message)
        shares = self._shares(features, *self._inputs(features))
        weights: dict[Name, float] = {}
        for distinct, view_shares, occurrences, names in zip(
            features, shares, fields.buckets(), fields.names(), strict=True
        ):
            share_of = dict(zip(distinct.tolist(), view_shares.tolist(), strict=True))
            repeats = Counter(occurrences.tolist())
            for bucket, name in zip(occurrences.tolist(), names, strict=False):
                weights[name] = weights.get(name, 0.0) + share_of[bucket] / repeats[bucket]
        return [Evidence(where, text, weight) for (where, text), weight in weights.items()]

    def dump(self) -> bytes:
        """A NumPy archive, whose checksums reveal damage. Zeros are left out."""
        arrays: dict[str, Any] = {"ham_scores": np.array(list(self._ham_scores.items()))}
        for index, table in enumerate(self._tables()):
            used = table != 0
            arrays[f"used{index}"] = np.packbits(used)
            arrays[f"values{index}"] = table.compress(used)
        buffer = io.BytesIO()
        np.savez(buffer, **arrays)
        return buffer.getvalue()

    def restore(self, dumped: bytes) -> None:
        try:
            with np.load(io.BytesIO(dumped)) as arrays:
                self._ham_scores = {int(key): score for key, score in arrays["ham_scores"].tolist()}
                for index, table in enumerate(self._tables()):
                    used = np.unpackbits(arrays[f"used{index}"], count=len(table)).view(bool)
                    table[np.flatnonzero(used)] = arrays[f"values{index}"]
        except (zipfile.BadZipFile, LookupError, EOFError, OSError, RuntimeError) as error:
            raise ValueError(str(error)) from error

    def _tables(self) -> list[NDArray[Any]]:
        tables: list[NDArray[Any]] = [self._bayes.messages, self._bayes.ham, self._bayes.spam]
        for regression in self._regressions:
            tables += [regression.weights, regression.squared_gradients]
        return tables

    def _inputs(self, features: Features) -> tuple[Values, list[Values]]:
        """The words' log ratios, and each regression's values. Telling words count for more."""
        ratios = self._bayes.log_ratios(features.words)
        grams = [np.full(len(each), (len(each) + 1) ** -0.5, np.float32) for each in features[1:]]
        return ratios, [unit_length(np.abs(ratios) + np.float32(1)), *grams]

    def _shares(self, features: Features, ratios: Values, values: list[Values]) -> list[Values]:
        shares = [
            self._regressions[view].shares(features[view], values[view]) * np.float32(weight)
            for view, weight in enumerate(_REGRESSION_WEIGHTS)
        ]
        shares[0] += _BAYES_WEIGHT * bayes_shares(ratios)
        return shares

    def _total(self, features: Features, ratios: Values, values: list[Values]) -> float:
        return sum(float(shares.sum()) for shares in self._shares(features, ratios, values))

    def _step(self, features: Features, values: list[Values], is_spam: bool, margin: float) -> None:
        for view, regression in enumerate(self._regressions):
            regression.step(features[view], values[view], is_spam, margin)

    def _insist(self, features: Features, is_spam: bool) -> None:
        ratios, values = self._inputs(features)
        for _ in range(_VERDICT_STEPS):
            score = self._total(features, ratios, values)
            if (score if is_spam else -score) >= _VERDICT_MARGIN:
                return
            self._step(features, values, is_spam, _VERDICT_MARGIN / 2)


def _fingerprint(features: Features) -> int:
    return zlib.crc32(features.words.astype("<i4").tobytes())
