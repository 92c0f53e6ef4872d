"""Every figure of accuracy, as Markdown tables."""

import argparse
import contextlib
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from benchmarks import corpus, first_month, first_sight, held_out, offline
from benchmarks.bogofilter import Bogofilter
from benchmarks.replay import USERS, replay, simulate
from benchmarks.report import heading, row
from imapsort.learn import evaluation
from imapsort.learn.classifiers import NAMES, Caution, Opinion, Recipe, create
from imapsort.learn.evaluation import Trial, misranked_percent
from tests.support.servers import dovecot

PROTOCOLS = ["first-sight", "first-month", "replay", "online"]
BANDS = (0, 0.05, 0.4, 0.6, 0.85, 0.95, 0.99, 1)


def online(name: str, corpora: Path, title: str) -> float | None:
    samples = corpus.load(corpora / title)
    if name != "bogofilter":
        with held_out.without(held_out.REPLAYED[title], corpora):
            mail = ((each.label, each.message) for each in samples)
            return misranked_percent(list(evaluation.online(create(Recipe(name)), mail)))
    trials = []
    with tempfile.TemporaryDirectory() as scratch:
        peer = Bogofilter(Path(scratch))
        for sample in samples:
            ((score, junked),) = peer.judge([sample])
            trials.append(Trial(sample.label, score, 0.0, junked))
            peer.learn([sample])
    return misranked_percent(trials)


def report_replays(name: str, corpora: Path, users: Sequence[str], *, has_server: bool) -> None:
    """A server's replay has the shipped knowledge, so it skips the corpus that is fitted on."""
    folds = {it: fold for it, fold in held_out.REPLAYED.items() if fold is None or not has_server}
    heading(f"Replay, {name}", *folds, "pooled")
    with dovecot() if has_server else contextlib.nullcontext() as server:
        for habits in (USERS[user] for user in users if has_server or not USERS[user].careless):
            tallies = []
            for title, fold in folds.items():
                samples = corpus.load(corpora / title)
                with held_out.without(fold, corpora):
                    tallies.append(
                        replay(server, samples, habits, name)
                        if server
                        else simulate(samples, habits, name)
                    )
            row(habits.title, *map(offline.summary, [*tallies, sum(tallies, Counter())]))


def report_probabilities(protocols: Mapping[str, Sequence[offline.Outcome]]) -> None:
    heading("Probability given", *(f"{title}: spam, of all" for title in protocols))
    for low, high in pairwise(BANDS):
        cells = []
        for outcomes in protocols.values():
            band = [
                it.sample.is_spam for it in outcomes if low <= Opinion(it.score).probability <= high
            ]
            cells.append(f"{sum(band) / max(len(band), 1):.1%} of {len(band):,}")
        row(f"{low:.0%} to {high:.0%}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds each corpus's folder")
    parser.add_argument("--only", nargs="+", choices=PROTOCOLS, default=PROTOCOLS)
    parser.add_argument("--filters", nargs="+", choices=[*NAMES, "bogofilter"], default=["default"])
    parser.add_argument("--users", nargs="+", choices=list(USERS), default=["tidy"])
    parser.add_argument("--caution", type=Caution, default=Caution.BALANCED, help="not for replays")
    parser.add_argument("--server", action="store_true", help="replay through Dovecot")
    arguments = parser.parse_args()
    corpora = arguments.corpora

    for name in arguments.filters:
        outcomes = {
            title: protocol.report(name, corpora, arguments.caution)
            for title, protocol in (("first-sight", first_sight), ("first-month", first_month))
            if title in arguments.only
        }
        if outcomes and name == "default":
            report_probabilities(outcomes)
        if "replay" in arguments.only:
            has_server = arguments.server and name != "bogofilter"
            report_replays(name, corpora, arguments.users, has_server=has_server)
        if "online" in arguments.only:
            heading("Online (1-ROCA)%", *held_out.REPLAYED)
            row(name, *(f"{online(name, corpora, title):.3f}" for title in held_out.REPLAYED))


if __name__ == "__main__":
    main()
