"""Simulated mailboxes, and the signals of mail that neither they nor the knowledge had seen."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import corpus, first_month, first_sight, held_out, offline, replay
from benchmarks.corpus import Sample
from training import collected
from training.calibration import Observation
from training.collected import FOLDS
from training.fit import WRITTEN_WEIGHT

GROWN_MAILBOX = {"letters": 600, "the world's spam": 600}
PLACES = (0.35, 0.55, 0.85)  # of first months, other than those that are reported on
SHARE_TESTED = 0.4  # of the world's spam and the model-written mail, in each mailbox
EARLY_GOOD_WEIGHT = 3.0  # in a first month, when mistakes on it are likeliest
NEWCOMERS = 250  # good messages of kinds that a replayed mailbox has never had


def observations(corpora: Path) -> list[Observation]:
    return [*_at_first_sight(corpora), *_in_replays(corpora)]


def _at_first_sight(corpora: Path) -> Iterator[Observation]:
    chance, specimens = random.Random(0), collected.load(corpora)
    for fold in range(len(FOLDS)):
        for holds in [*first_sight.MAILBOXES.values(), GROWN_MAILBOX]:
            arrivals = [
                each
                for each in specimens
                if each.fold == fold
                if not (each.is_written or (each.is_spam and each.corpus == "world"))
                or chance.random() < SHARE_TESTED
            ]
            with (
                held_out.without(fold, corpora),
                offline.started("default", first_sight.mailbox(holds, fold, corpora)) as sorter,
            ):
                yield from _observed(sorter, held_out.samples(arrivals))


def _in_replays(corpora: Path) -> Iterator[Observation]:
    chance, folds = random.Random(0), itertools.cycle(range(len(FOLDS)))
    is_letter = first_sight.SORTS["letters"]
    for title, own_fold in held_out.REPLAYED.items():
        samples = corpus.load(corpora / title)
        months = itertools.product(PLACES, first_month.STARTS)
        starts = [(first_month.split(samples, *each), EARLY_GOOD_WEIGHT) for each in months]
        starts.append((replay.split(samples, replay.USERS["tidy"]), 1.0))
        for (existing, batches), good_weight in starts:
            fold = next(folds) if own_fold is None else own_fold
            good = [it for it in collected.load(corpora) if it.fold == fold and not it.is_spam]
            newcomers = [it for it in good if it.is_written or not is_letter(it)]
            with held_out.without(fold, corpora), offline.started("default", existing) as sorter:
                for batch in batches:
                    for each in _observed(sorter, batch):
                        yield each if each.is_spam else each._replace(weight=good_weight)
                    sorter.correct(sorter.judge(batch))
                if existing[0].message.sender:  # or else mere headers would be new to it
                    newcomers = chance.sample(newcomers, min(NEWCOMERS, len(newcomers)))
                    yield from _observed(sorter, held_out.samples(newcomers))


def _observed(sorter: offline.Own, samples: Sequence[Sample]) -> Iterator[Observation]:
    """A large family counts for less than its size, and model-written mail for less than real."""
    specimens = [
        each.specimen if isinstance(each, held_out.Collected) else None for each in samples
    ]
    sizes = Counter(each.family for each in specimens if each)
    found = sorter.model.classifier.signals([each.message for each in samples])
    for signals, sample, it in zip(found, samples, specimens, strict=True):
        weight = sizes[it.family] ** -0.5 * (WRITTEN_WEIGHT if it.is_written else 1) if it else 1
        yield Observation(signals, sample.is_spam, weight)
