"""What `backtest` forecasts, beside what then happens in a replay. Prints Markdown tables."""

import argparse
import contextlib
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import corpus, offline
from benchmarks.bogofilter import Bogofilter
from benchmarks.corpus import Sample
from benchmarks.replay import BETWEEN_PASSES
from benchmarks.report import heading, row
from tests.support.mailbox import SEEN, Mailbox
from tests.support.servers import Server, dovecot
from tests.support.sorter import Sorter

GOOD, SPAM = 800, 30  # at the start
ARRIVALS = 300  # after each forecast
MOST_SPAM = 0.25  # as a share of the mail
PASSES_A_DAY = 8
STAGES = ("first pass", f"after {ARRIVALS}")
# Where in a corpus it starts, and whether the provider has a filter of its own.
STARTS = ((0.44, False), (0.53, True), (0.6, False))


class Comparison(NamedTuple):
    forecast: dict[str, Any]  # of `backtest --json`
    happened: offline.Tally

    @property
    def caught(self) -> float:
        return self.happened["spam junked"] / self.happened["spam"]

    def error(self) -> float:
        return float(self.forecast["spam_caught_expected"] - self.caught)

    def covers(self, label: str, field: str) -> bool:
        low, high = self.forecast[field]
        return bool(low <= self.happened[f"{label} junked"] / self.happened[label] <= high)


def usual_mail(folder: Path) -> list[Sample]:
    """The corpus, with its spam thinned evenly to a usual share."""
    samples = corpus.load(folder)
    spam = [each for each in samples if each.is_spam]
    wanted = min(len(spam), int((len(samples) - len(spam)) * MOST_SPAM / (1 - MOST_SPAM)))
    kept = {spam[index * len(spam) // wanted].number for index in range(wanted)}
    mail = [each for each in samples if not each.is_spam or each.number in kept]
    return [replace(each, number=number) for number, each in enumerate(mail)]


def junked_by_provider(samples: Sequence[Sample], start: int) -> set[int]:
    """It is bogofilter, taught the first quarter of the corpus. It takes the easy spam."""
    with tempfile.TemporaryDirectory() as folder:
        provider, quarter = Bogofilter(Path(folder)), len(samples) // 4
        provider.learn(samples[:quarter])
        spam = [each for each in samples[quarter : start + 2 * ARRIVALS] if each.is_spam]
        verdicts = zip(spam, provider.judge(spam), strict=True)
        return {each.number for each, (_, junked) in verdicts if junked}


def live(
    server: Server, samples: Sequence[Sample], place: float, has_filter: bool
) -> Iterator[Comparison]:
    """Behind a filter, Junk starts with only what that caught: the user has deleted the rest."""
    start = int(place * len(samples))
    easy = junked_by_provider(samples, start) if has_filter else set()
    held = [each for each in samples[:start] if not (easy and each.is_spam) or each.number in easy]
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Mailbox(server)) as mailbox:
        sorter = Sorter(Path(folder), mailbox)
        sorter.days_ahead = -len(STAGES) * ARRIVALS / BETWEEN_PASSES / PASSES_A_DAY - 1
        for each in offline.newest(held, GOOD, SPAM):
            days_ago = (start - each.number) / BETWEEN_PASSES / PASSES_A_DAY
            where = ("Junk", []) if each.is_spam else ("INBOX", [SEEN])
            mailbox.deliver(each.delivered(), *where, days_ago)
        sorter.run()
        for stage in offline.in_batches(samples[start:], ARRIVALS)[: len(STAGES)]:
            (forecast,) = sorter.json("backtest")
            batches = offline.in_batches(stage, BETWEEN_PASSES)
            yield Comparison(forecast, sum((_sort(sorter, it, easy) for it in batches), Counter()))


def _sort(sorter: Sorter, batch: Sequence[Sample], easy: set[int]) -> offline.Tally:
    """One pass, and the user's corrections. What the provider junked is not counted."""
    mailbox, client = sorter.mailbox, sorter.mailbox.client
    sorter.days_ahead += 1 / PASSES_A_DAY
    mailbox.deliver_all([each.delivered() for each in batch if each.number in easy], "Junk")
    arriving = [each for each in batch if each.number not in easy]
    first = client.select_folder("INBOX")[b"UIDNEXT"]
    mailbox.deliver_all([each.delivered() for each in arriving])
    sorter.run()
    client.select_folder("INBOX")
    present = set(client.search(["UID", f"{first}:*"]))
    left = {uid: each for uid, each in enumerate(arriving, first) if uid in present}
    client.add_flags([uid for uid, each in left.items() if not each.is_spam], [SEEN])
    if missed := [uid for uid, each in left.items() if each.is_spam]:
        client.move(missed, "Junk")
    outcomes = [offline.Outcome(each, 0, each not in left.values()) for each in arriving]
    client.select_folder("Junk")
    for each in (it.sample for it in outcomes if it.junked and not it.sample.is_spam):
        client.move(client.search(["HEADER", "Received", f"example id {each.number};"]), "INBOX")
    return offline.tally(outcomes)


def _cells(found: Comparison) -> list[str]:
    forecast, happened = found
    return [
        f"{forecast['spam_caught']} of {forecast['spam']}",
        "{:.0%} ({:.0%} to {:.0%})".format(
            forecast["spam_caught_expected"], *forecast["spam_caught_range"]
        ),
        "{:.1%} to {:.1%}".format(*forecast["ham_junked_range"]),
        offline.summary(happened),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders, each with an index.tsv")
    results: dict[str, list[Comparison]] = {}
    folders = parser.parse_args().corpora
    heading("Mailbox", "Spam caught in the test", "Expected", "Good mail junked", "Then happened")
    with dovecot() as server:
        for folder in folders:
            samples = usual_mail(folder)
            for place, has_filter in STARTS:
                behind = ", behind a filter" * has_filter
                comparisons = live(server, samples, place, has_filter)
                for stage, found in zip(STAGES, comparisons, strict=True):
                    row(f"{folder.name} from {place:.0%}{behind}, {stage}", *_cells(found))
                    results.setdefault(stage + behind, []).append(found)
    heading(
        "Forecast", "Bias", "Mean error", "Of always 80%", "Spam in range", "Good mail in range"
    )
    for title, group in results.items():
        errors = [100 * each.error() for each in group]
        covered = (
            f"{sum(each.covers(*what) for each in group)} of {len(group)}"
            for what in (("spam", "spam_caught_range"), ("ham", "ham_junked_range"))
        )
        bias, size = statistics.mean(errors), statistics.mean(map(abs, errors))
        constant = statistics.mean(100 * abs(0.8 - each.caught) for each in group)
        row(title, f"{bias:+.0f} points", f"{size:.0f} points", f"{constant:.0f} points", *covered)


if __name__ == "__main__":
    main()
