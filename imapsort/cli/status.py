"""`status`."""

import math
import shlex
import time
from argparse import Namespace

from imapsort.actions import status as gathering
from imapsort.actions.status import Status
from imapsort.cli import accounts, events, output
from imapsort.config.settings import Account
from imapsort.engine.progress import Progress
from imapsort.engine.troubles import Condition
from imapsort.learn.classifiers import Label
from imapsort.learn.examples import LeftOut
from imapsort.rules.health import in_words
from imapsort.rules.moves import Action
from imapsort.store.state import open_for_reading

_BARS = "·▁▂▃▄▅▆▇█"


def status(arguments: Namespace) -> int:
    def job(account: Account, _: Progress) -> Status:
        with open_for_reading(account) as state:
            return gathering.status(state)

    chosen = accounts.chosen(arguments)
    outcomes = accounts.serve(chosen, job)
    if arguments.json:
        outcomes.say_json(_as_json)
    elif len(chosen) > 1 and not arguments.verbose:
        _say_overview(outcomes.results)
    else:
        for account, found in outcomes.results:
            _say_detail(account, found)
    return int(bool(outcomes.failures) or not all(found.healthy for _, found in outcomes.results))


def _state(account: Account, found: Status) -> tuple[str, list[str]]:
    """In a word, and then what is wrong."""
    if not (halt := found.halt):
        return "shadow" if account.shadow else "sorting", []
    if halt.condition is Condition.FAILING:
        when = output.local_time(found.health.last_error_at or 0)
        return halt.condition, [f"The last pass failed, at {when}: {halt.reason}"]
    return halt.condition, halt.reasons


def _say_overview(results: list[tuple[Account, Status]]) -> None:
    rows = [["Account", "State", "Last pass", "Junked", "Rescued", "Missed", "Unsure", "By week"]]
    for account, found in results:
        last = found.health.last_success
        numbers = (_count(account, found, Action.MOVED), found.rescued, found.missed, found.waiting)
        state = _state(account, found)[0]
        rows.append(
            [
                account.name,
                state,
                _ago(last) if last else "never",
                *map(str, numbers),
                _chart(found.weeks),
            ]
        )
    styles = ["dim", *(None if found.healthy else "red" for _, found in results)]
    output.say_table(rows, styles=styles)
    for account, found in results:
        for trouble in _state(account, found)[1] + found.problems:
            output.say(f"{account.name}: {trouble}", "yellow")
        if found.warned:
            impostors = output.count(len(found.warned), "possible impostor")
            output.say(f"{account.name}: {impostors} in INBOX; -v says which.", "yellow")
    output.say("Counts are of 30 days, and of what waits in Unsure. For detail, add -v.", "dim")


def _say_detail(account: Account, found: Status) -> None:
    output.say(f"{account.name} ({account.mailbox})", "bold")
    state, troubles = _state(account, found)
    if not troubles:
        shadow = (
            "In shadow mode: it learns, and only logs what it would move. "
            f"`imapsort mode live --account {shlex.quote(account.name)}` lets it sort."
        )
        output.say(f"  {shadow if state == 'shadow' else 'Sorting.'}", "green")
    for trouble in troubles + found.problems:
        output.say(f"  {trouble}", "red" if trouble in troubles else "yellow")
    if not (last := found.health.last_success):
        return
    shared = f", and {found.shared:,} from its `share` group" if found.shared else ""
    lines = {
        "Last success": f"{output.local_time(last)} ({_ago(last)})",
        "Examples": output.examples(found.examples) + shared,
        "Left out": _left_out(found),
        "Last 30 days": _recent(account, found),
        "Unsure": found.waiting
        and f"{found.waiting:,} in {account.folders.unsure or 'that folder'}, for you to drag to "
        "Junk or INBOX",
        "Spam by week": any(found.weeks)
        and f"{_chart(found.weeks)}  {found.weeks[-1]:,} in the last, {max(found.weeks):,} at most",
    }
    for title, text in lines.items():
        if text:
            output.say(f"  {title:<14}{text}", hanging=16)
    if found.warned:
        output.say("  Possible impostors in INBOX (`imapsort junk ID` junks one):", "yellow")
        events.say_warnings(found.warned)
    if found.closest_calls:
        hint = "" if account.shadow else " now in Junk (`imapsort undo ID` brings one back)"
        output.say(f"  The closest calls{hint}:")
        events.say_moves(found.closest_calls)


def _count(account: Account, found: Status, action: Action) -> int:
    return found.moves[action.shadowed if account.shadow else action]


def _recent(account: Account, found: Status) -> str:
    junked = _count(account, found, Action.MOVED)
    parts = [
        f"would have moved {junked:,}"
        if account.shadow
        else f"moved {junked:,}, of which you rescued {found.rescued:,}",
        f"missed {found.missed:,}" + ", which you moved to Junk" * bool(found.missed),
    ]
    others = {Action.SET_ASIDE: "set aside", Action.FILED: "filed", Action.RESCUED: "brought back"}
    would = "would have " if account.shadow else ""
    counts = {verb: _count(account, found, action) for action, verb in others.items()}
    parts += [f"{would}{verb} {number:,}" for verb, number in counts.items() if number]
    if not account.shadow and (shadowed := found.moves[Action.MOVED.shadowed]):
        parts.append(f"in shadow, would have moved {shadowed:,}")
    return "; ".join(parts)


def _left_out(found: Status) -> str:
    def both(why: LeftOut) -> int:
        return sum(found.left_out[label, why] for label in Label)

    reasons = {
        "kept but looking like spam": found.left_out[Label.HAM, LeftOut.DOUBTED],
        "in Junk but looking good": found.left_out[Label.SPAM, LeftOut.DOUBTED],
        "kept but too close to call": both(LeftOut.UNCLEAR),
        "too much like others to count": both(LeftOut.REPEAT),
        "junked, but from a sender of good mail too": both(LeftOut.REAL_SENDER),
        "moved in bulk, as tidying or by accident": both(LeftOut.SLIP),
    }
    return "; ".join(f"{number:,} {why}" for why, number in reasons.items() if number)


def _chart(weeks: list[int]) -> str:
    return "".join(_BARS[math.ceil((len(_BARS) - 1) * each / (max(weeks) or 1))] for each in weeks)


def _ago(timestamp: float) -> str:
    seconds = time.time() - timestamp
    return f"{in_words(seconds)} ago" if seconds >= 60 else "just now"


def _as_json(found: Status) -> dict[str, object]:
    left_out = {why.value: sum(found.left_out[label, why] for label in Label) for why in LeftOut}
    halt = found.halt
    silence = halt.reasons if halt and halt.condition is Condition.STOPPED else []
    return {
        "healthy": found.healthy,
        "last_success": output.iso_time(found.health.last_success),
        "last_error": found.health.last_error,
        "examples": found.examples,
        "silent": bool(silence),
        "problems": silence + found.stoppages + found.problems,
        "left_out": left_out,
        "recent": {
            "moved": found.moves[Action.MOVED],
            "rescued": found.rescued,
            "missed": found.missed,
        },
        "set_aside": found.moves[Action.SET_ASIDE],
        "unsure": found.waiting,
        "filed": found.moves[Action.FILED],
        "weeks": found.weeks,
        "warned": [events.as_json(event) for event in found.warned],
        "closest_calls": [events.as_json(event) for event in found.closest_calls],
    }
