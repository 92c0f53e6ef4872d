"""`log`."""

import sys
import time
from argparse import Namespace

from imapsort.actions.search import search
from imapsort.cli import accounts, events, output
from imapsort.config.settings import Account
from imapsort.engine.progress import Progress
from imapsort.rules.labels import CORRECTIONS
from imapsort.rules.moves import Action
from imapsort.store.log import Event
from imapsort.store.state import open_for_reading

USUAL_ROWS = 30
ROOM_FOR_ONE_LINE = 140  # columns
_TO_JUNK = (Action.MOVED, Action.JUNKED)


def log(arguments: Namespace) -> int:
    text, now = arguments.search, time.time()
    since = now - arguments.since if arguments.since else None

    def job(account: Account, _: Progress) -> list[Event]:
        with open_for_reading(account) as state:
            found = search(state, text, since, now) if text else state.log.since(since or 0)
        return [each for each in found if each.action in _TO_JUNK or not arguments.moved]

    chosen = accounts.chosen(arguments)
    outcomes = accounts.serve(chosen, job)
    rows = [(account.name, event) for account, found in outcomes.results for event in found]
    everything = arguments.json or arguments.all or arguments.limit == 0 or text
    listed = [row for row in rows if everything or not _is_routine(row[1])]
    limit = arguments.limit
    if limit is None:
        limit = 0 if arguments.json or arguments.since or arguments.all else USUAL_ROWS
    # A `stayed` row gets its ID when it is first sought, and has the time of the mail's arrival.
    shown = sorted(listed, key=lambda row: (row[1].time if text else 0, row[1].id))[-limit:]
    if arguments.json:
        output.say_json([{"account": name, **events.as_json(event)} for name, event in shown])
        return outcomes.exit_code
    routine = events.learned(event for _, event in rows if _is_routine(event))
    if shown:
        _say_log(shown, with_account=len(chosen) > 1)
    elif rows:
        output.say("No move or correction has been logged.")
    elif not outcomes.failures:
        is_narrowed = text or arguments.since or arguments.moved
        output.say("No row matches." if is_narrowed else "Nothing has been logged.")
    if len(shown) < len(listed):
        output.say(f"The last {len(shown):,} of {len(listed):,} rows; --all shows all.", "dim")
    elif routine and not everything:
        output.say(f"--all adds the routine learning, from {output.examples(routine)}.", "dim")
    if any(event.action in (Action.STAYED, Action.WARNED) for _, event in shown):
        output.say("`imapsort explain ID` tells more, and `imapsort junk ID` junks one.", "dim")
    return outcomes.exit_code


def _is_routine(event: Event) -> bool:
    """Learning from mail that was read, kept, imported or found in Junk would bury the rest."""
    return event.action is Action.LEARNED and event.reason not in CORRECTIONS


def _say_log(rows: list[tuple[str, Event]], *, with_account: bool) -> None:
    """On a narrow terminal the sender and reason go under each row, and are never cut off."""
    table = [["ID", "When", "Account", "What", "From", "Subject", "Why"]] + [
        [
            str(event.id),
            output.local_time(event.time)[5:],  # without the year
            name,
            events.what_happened(event),
            event.sender,
            event.subject,
            events.why(event),
        ]
        for name, event in rows
    ]
    table = [row if with_account else row[:2] + row[3:] for row in table]
    if sys.stdout.isatty() and output.columns(sys.stdout) < ROOM_FOR_ONE_LINE:
        notes = ["; ".join(filter(None, [sender, why])) for *_start, sender, _, why in table[1:]]
        narrow = [[*start, subject] for *start, _, subject, _ in table]
        output.say_table(narrow, styles=["dim"], notes=["", *notes])
    else:
        output.say_table(table, styles=["dim"])
