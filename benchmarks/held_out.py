"""The built-in knowledge, refitted without the sources that it is to be tested on."""

import functools
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from benchmarks.corpus import Sample
from imapsort.learn.prior import Prior, built_in
from imapsort.mail.message import Message
from training import collected, fit
from training.collected import FOLDS, Specimen

# The corpora to replay, each with the fold that must be left out for it, if there is one.
REPLAYED = {"spamassassin": None, "enron1": None, "enron4": None} | {
    "driverdev": next(fold for fold, piles in enumerate(FOLDS) if "driverdev-devel" in piles)
}


@dataclass(frozen=True)
class Collected(Sample):
    specimen: Specimen

    @functools.cached_property
    def message(self) -> Message:
        return self.specimen.message


def samples(specimens: Iterable[Specimen]) -> list[Collected]:
    return [
        Collected(number, each.label, each.path or Path(f"written/{number}"), each)
        for number, each in enumerate(specimens)
    ]


@functools.cache
def fitted(corpora: Path) -> tuple[Prior, list[Prior]]:
    return fit.fit(collected.load(corpora))


def without(fold: int | None, corpora: Path) -> AbstractContextManager[object]:
    """Classifiers that are made within this have the shipped calibration, and lack the fold."""
    prior = built_in()
    if fold is not None:
        tables, weights = fitted(corpora)[1][fold]
        prior = Prior(tables, weights._replace(calibration=prior.weights.calibration))
    return mock.patch("imapsort.learn.ensemble.built_in", return_value=prior)
