"""`run`."""

import contextlib
import sys
import threading
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from imapsort.actions import alarms
from imapsort.cli import accounts, events, output
from imapsort.config import reader, settings
from imapsort.config.settings import Account
from imapsort.engine.passes import PassReport, run_once
from imapsort.engine.progress import Progress
from imapsort.errors import BusyError, StoppedError
from imapsort.rules.moves import Action

USUAL_ROWS = 10
_WOULD = {
    Action.MOVED: "would move",
    Action.SET_ASIDE: "would set aside",
    Action.FILED: "would file",
    Action.RESCUED: "would rescue",
}


def run(arguments: Namespace) -> int:
    stop = threading.Event()

    def job(account: Account, progress: Progress) -> PassReport | None:
        try:
            return run_once(account, dry_run=arguments.dry_run, progress=progress, stop=stop)
        except BusyError:
            return None  # the other process is doing this very work

    config = reader.load(settings.locate(arguments.config))
    outcomes = accounts.serve(config.select(arguments.account), job, stop)
    talkative = not arguments.json and (
        arguments.verbose or arguments.dry_run or sys.stdout.isatty()
    )
    for account, report in outcomes.results:
        if report:
            if talkative:
                summarise(account, report, dry_run=arguments.dry_run, verbose=arguments.verbose)
            for note in notes_on(report, all_of_them=talkative):
                output.warn(f"{account.name}: {note}", "yellow")
        elif talkative:
            output.say(f"{account.name}: Skipped, since another imapsort is at work on it.")
    if arguments.json:
        outcomes.say_json(lambda report: _as_json(report, arguments.dry_run))
    if not arguments.dry_run and not stop.is_set() and alarms.are_wanted(config.accounts):
        with contextlib.suppress(StoppedError):  # by a signal
            _sound_alarms(config.accounts, outcomes)
    return outcomes.exit_code


def _sound_alarms(
    everyone: Sequence[Account], outcomes: accounts.Served[PassReport | None]
) -> None:
    well = {each.name for each, report in outcomes.results if report and not report.troubles}
    failures = {each.name: why for each, why in outcomes.failures}
    halts = alarms.halts_of([each for each in everyone if each.name not in well], failures)
    for problem in alarms.tell(everyone, halts):
        output.warn(f"imapsort: {problem}", "red")
    for problem in [] if halts else alarms.beat(everyone[0]):
        output.warn(f"imapsort: {problem}", "red")


def summarise(account: Account, report: PassReport, *, dry_run: bool, verbose: bool) -> None:
    moves = events.moves(report.events)
    counts, learned = Counter(each.action.meant for each in moves), events.learned(report.events)
    parts = []
    if report.arrivals or moves:
        told = [output.count(report.arrivals, "new message")]
        for action, would in _WOULD.items():
            verb = would if dry_run or account.shadow else action.value
            if action is Action.MOVED:
                told.append(f"{verb} {counts[action]:,} to {report.layout.junk.name}")
            elif counts[action]:
                told.append(f"{verb} {counts[action]:,}")
        parts.append(", ".join(told))
    if report.old_unread:
        parts.append(f"left {output.count(report.old_unread, 'old message')} alone")
    if learned:
        parts.append(f"{'would learn' if dry_run else 'learned'} from {output.examples(learned)}")
    note = " The first pass moves nothing." if report.first else ""
    output.say(f"{account.name}: {'; '.join(parts) or 'nothing new'}.{note}")
    shown = moves if verbose or dry_run else moves[:USUAL_ROWS]
    events.say_moves(shown, with_ids=not dry_run)
    if len(shown) < len(moves):
        output.say(f"  and {len(moves) - len(shown):,} more; see `imapsort log`.")
    if warned := events.warnings(report.events):
        output.say(f"  {output.count(len(warned), 'possible impostor')} stayed in INBOX:", "yellow")
        events.say_warnings(warned, with_ids=not dry_run)


def notes_on(report: PassReport, *, all_of_them: bool) -> list[str]:
    """Unattended, only lasting troubles are told, and each once a week."""
    if not all_of_them:
        return report.warnings
    more = ["More mail came than one pass sorts; the next goes on."] if report.unfinished else []
    return [*report.troubles, *more]


def _as_json(report: PassReport | None, dry_run: bool) -> dict[str, object]:
    if report is None:
        return {"skipped": True}

    def rows(*actions: Action) -> list[dict[str, object]]:
        found = [events.as_json(each) for each in report.events if each.action in actions]
        return [row | {"id": None} for row in found] if dry_run else found

    return {
        "dry_run": dry_run,
        "first_pass": report.first,
        "new": report.arrivals,
        "moved": rows(Action.MOVED),
        "set_aside": rows(Action.SET_ASIDE),
        "filed": rows(Action.FILED),
        "rescued": rows(Action.RESCUED),
        "warned": rows(Action.WARNED),
        "shadowed": rows(*(action.shadowed for action in _WOULD)),
        "learned": events.learned(report.events),
        "problems": report.troubles,
    }
