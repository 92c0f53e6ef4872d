"""First sight: mail from sources that neither the mailbox nor the built-in knowledge has seen."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from benchmarks import held_out, offline
from benchmarks.report import heading, row
from imapsort.learn.classifiers import Caution
from training import collected
from training.collected import FOLDS, Specimen

_NOT_LETTERS = ("commercial", "notices", "bounces", "spanish")
SORTS: dict[str, Callable[[Specimen], bool]] = {
    "letters": lambda it: not it.is_spam and it.pile not in _NOT_LETTERS,
    "commerce": lambda it: it.pile in ("commercial", "notices"),
    "today's spam": lambda it: it.is_spam and it.corpus == "today",
    "the world's spam": lambda it: it.is_spam and it.corpus == "world",
}
# Each holds at most so many of each sort.
MAILBOXES: dict[str, Mapping[str, int]] = {
    "letters": {"letters": 500, "today's spam": 60},
    "phished": {"letters": 500, "commerce": 60, "the world's spam": 200},
    "shopper": {"commerce": 100, "today's spam": 120},
    "no spam": {"letters": 500, "commerce": 60},
    "nothing learned": {},
}
GROUPS: dict[str, Callable[[Specimen], bool]] = {
    "world": lambda it: it.corpus == "world",
    "world, English": lambda it: it.corpus == "world" and it.is_english,
    "world, other languages": lambda it: it.corpus == "world" and not it.is_english,
    "today": lambda it: it.corpus == "today",
    "all": lambda it: True,
}

Result = tuple[Specimen, offline.Outcome]


def mailbox(holds: Mapping[str, int], fold: int, corpora: Path) -> list[held_out.Collected]:
    """Real mail that has no source, sender or campaign in common with the fold."""
    chance = random.Random(fold)
    offered = [
        it for it in collected.apart_from(fold, collected.load(corpora)) if not it.is_written
    ]
    chance.shuffle(offered)
    held = [it for sort, most in holds.items() for it in [*filter(SORTS[sort], offered)][:most]]
    return held_out.samples(chance.sample(held, len(held)))


def first_sight(
    name: str, holds: Mapping[str, int], corpora: Path, caution: Caution
) -> list[Result]:
    results: list[Result] = []
    for fold in range(len(FOLDS)):
        arrivals = [it for it in collected.load(corpora) if it.fold == fold and not it.is_written]
        with (
            held_out.without(fold, corpora),
            offline.started(name, mailbox(holds, fold, corpora), caution) as sorter,
        ):
            results += zip(arrivals, sorter.judge(held_out.samples(arrivals)), strict=True)
    return results


def report(name: str, corpora: Path, caution: Caution) -> list[offline.Outcome]:
    titles = ("Good junked", "Spam caught", "By campaign", "Good set aside", "Spam out")
    heading(f"First sight, {name}", *titles)
    pooled = []
    for title, holds in MAILBOXES.items():
        pooled += (results := first_sight(name, holds, corpora, caution))
        row(f"Mailbox: {title}", *_cells(results))
    for title, belongs in GROUPS.items():
        row(f"Mail: {title}", *_cells([each for each in pooled if belongs(each[0])]))
    return [outcome for _, outcome in pooled]


def _cells(results: Sequence[Result]) -> list[str]:
    counts = offline.tally([outcome for _, outcome in results])
    spam = [(each.family, outcome.junked) for each, outcome in results if each.is_spam]
    sizes = Counter(family for family, _ in spam)
    by_campaign = sum(junked / sizes[family] for family, junked in spam) / len(sizes)
    return [
        f"{counts['ham junked']} of {counts['ham']:,}",
        f"{counts['spam junked'] / counts['spam']:.1%}",
        f"{by_campaign:.1%}",
        f"{counts['ham set aside'] / counts['ham']:.1%}",
        f"{(counts['spam junked'] + counts['spam set aside']) / counts['spam']:.1%}",
    ]
