"""Ordinary life, through the command on Dovecot. Scores are: spam caught, good mail junked."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks import corpus
from benchmarks.life import recent, year
from benchmarks.life.catalogue import EVENTS, GROUPS, ON_RECENT_MAIL
from benchmarks.life.trial import Trials
from benchmarks.life.world import GOOD, SPAM, World
from benchmarks.report import heading, row
from tests.support import servers

PROBES, RECENT_PROBES = 300, 60


def shuffled(folder: Path, seed: int) -> dict[str, list[bytes]]:
    samples = corpus.load(folder)
    random.Random(seed).shuffle(samples)
    mail: dict[str, list[bytes]] = {GOOD: [], SPAM: []}
    for each in samples:
        mail[SPAM if each.is_spam else GOOD].append(each.delivered().split(b"\n", 2)[2])
    return mail


def report_events(world: World, names: list[str], old_command: Path | None) -> bool:
    trials, all_met = Trials(world), True
    heading("Event", "Twin, or target", "At once", "Two days on", "Result")
    for name in names:
        event = EVENTS[name]
        twin, result = trials.twin(event), trials.result(event, old_command)
        met = result.keeps_up_with(twin)
        twins = " and ".join(dict.fromkeys(str(look.score) for look in twin.looks))
        scores = (look.score for look in result.looks)
        row(f"`{name}`: {event.title}", twins, *scores, _verdict(met, result.healthy))
        for aim, moved in result.aimed:
            verdict = "met"
            if not all(map(aim.is_met_by, moved)):
                verdict = f"missed; {trials.moved_without(event, aim)} without the event"
            row(f"- {aim.title}, of {len(aim.mail)}", aim.target, *moved, verdict)
        all_met &= met and not result.missed_aims
    return all_met


def report_year(world: World, weeks: int, seed: int) -> bool:
    trials = Trials(world)
    twin = list(year.live(trials, weeks, seed, careless=False))
    heading("Week", "Mishap", "Careful twin", "Careless user", "Target")
    pairs = []
    for week, its in zip(year.live(trials, weeks, seed, careless=True), twin, strict=True):
        pairs.append((week.score, its.score))
        verdict = _verdict(week.score.keeps_up_with(its.score), week.healthy)
        row(len(pairs), week.mishap, its.score, week.score, verdict)
    worst = {
        "Fewest caught": min(pairs, key=lambda pair: pair[0].caught),
        "Furthest behind": min(pairs, key=lambda pair: pair[0].caught / pair[1].caught),
        "Most junked": max(pairs, key=lambda pair: pair[0].junked - pair[1].junked),
    }
    for title, (own, its) in worst.items():
        row(pairs.index((own, its)) + 1, f"**{title}**", its, own, "")
    return all(own.keeps_up_with(its) for own, its in pairs)


def _verdict(met: bool, healthy: bool) -> str:
    return ("met" if met else "missed") + ("" if healthy else ", and `status` fails")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.life", description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path, help="folders, each with an index.tsv")
    parser.add_argument(
        "--recent",
        type=Path,
        metavar="FOLDER",
        help="holds today/, world/ and today-kinds.tsv, for the groups `drags` and `provider`",
    )
    parser.add_argument(
        "--events",
        nargs="+",
        choices=[*GROUPS, *EVENTS],
        metavar="NAME",
        help=f"events, or groups of them: {', '.join(GROUPS)} (default: all)",
    )
    parser.add_argument("--old", type=Path, help="an earlier release's command, to upgrade from")
    parser.add_argument("--year", type=int, nargs="?", const=52, metavar="WEEKS")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    asked = arguments.events or EVENTS
    names = dict.fromkeys(name for each in asked for name in GROUPS.get(each, [each]))
    on_recent = [name for name in names if name in ON_RECENT_MAIL]
    on_corpus = [name for name in names if name not in ON_RECENT_MAIL]
    if not (arguments.corpora or arguments.recent):
        parser.error("give a corpus, or --recent")
    if arguments.events and on_recent and not arguments.recent:
        parser.error(f"{on_recent[0]} needs --recent")
    if arguments.events and on_corpus and not arguments.corpora:
        parser.error(f"{on_corpus[0]} needs a corpus")

    all_met, seed = True, arguments.seed
    with servers.dovecot() as server, tempfile.TemporaryDirectory() as folder:
        for path in arguments.corpora:
            world = World(server, Path(folder), shuffled(path, seed), PROBES, seed)
            if arguments.year:
                all_met &= report_year(world, arguments.year, seed)
            elif on_corpus:
                all_met &= report_events(world, on_corpus, arguments.old)
        if arguments.recent and on_recent:
            mail = recent.load(arguments.recent, seed)
            world = World(server, Path(folder), mail, RECENT_PROBES, seed)
            all_met &= report_events(world, on_recent, arguments.old)
    raise SystemExit(not all_met)


if __name__ == "__main__":
    main()
