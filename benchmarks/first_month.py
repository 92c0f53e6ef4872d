"""The first month: small starts from several places in each corpus, simulated offline."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks import corpus, held_out, offline
from benchmarks.corpus import Sample
from benchmarks.report import heading, row
from imapsort.learn.classifiers import Caution

STARTS = ((50, 20), (200, 200), (1000, 5))  # good messages, spam
PLACES = (0.3, 0.45, 0.6, 0.75, 0.9)  # of the way through a corpus
ARRIVALS = 300
BETWEEN_PASSES = 30


def split(
    samples: Sequence[Sample], place: float, start: tuple[int, int]
) -> tuple[list[Sample], list[Sequence[Sample]]]:
    """The mail that is already there, and the batches that arrive."""
    first = int(place * len(samples))
    batches = offline.in_batches(samples[first : first + ARRIVALS], BETWEEN_PASSES)
    return offline.newest(samples[:first], *start), batches


def report(name: str, corpora: Path, caution: Caution) -> list[offline.Outcome]:
    heading(f"First month, {name}", *held_out.REPLAYED, "pooled")
    outcomes = []
    for start in STARTS:
        tallies = []
        for title, fold in held_out.REPLAYED.items():
            splits = (split(corpus.load(corpora / title), place, start) for place in PLACES)
            with held_out.without(fold, corpora):
                found = [it for each in splits for it in offline.simulate(name, *each, caution)]
            tallies.append(offline.tally(found))
            outcomes += found
        cells = map(offline.summary, [*tallies, sum(tallies, Counter())])
        row("{:,} good, {} spam".format(*start), *cells)
    row("All", *[""] * len(held_out.REPLAYED), offline.summary(offline.tally(outcomes)))
    return outcomes
