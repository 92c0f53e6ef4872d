"""The end of `setup`: learning from a new account's mail, and showing what came of it."""

from imapsort.actions.backtest import QUICK, backtest
from imapsort.cli import events, output
from imapsort.cli.backtest import say_backtest
from imapsort.cli.doctor import say_roles
from imapsort.cli.progress import Bars
from imapsort.cli.run import notes_on
from imapsort.config.settings import Account
from imapsort.engine.misjunked import good_looking_in_junk
from imapsort.engine.passes import PassReport, run_once
from imapsort.store.state import open_state

ROWS_FROM_JUNK = 10


def learn_and_show(account: Account) -> None:
    output.say("Learning from your mail", "bold")
    with Bars() as bars:
        report = run_once(account, progress=bars.bar())
        with open_state(account) as state:
            replayed = backtest(state, bars.bar(), QUICK)
            misplaced, shared = good_looking_in_junk(state, 0), state.examples.count_shared()
    output.say(f"{account.name}: {_start(report, shared)} The first pass moves nothing.")
    for note in notes_on(report, all_of_them=True):
        output.warn(note, "yellow")
    output.say()
    output.say("Your folders", "bold")
    say_roles(report.layout)
    output.say("To change these, set `junk`, `keep` or `ignore` in the config.", "dim")
    if replayed.trials:
        output.say()
        output.say("What to expect", "bold")
        say_backtest(account, replayed)
    if misplaced:
        output.say()
        output.say(f"In {report.layout.junk.name}, but looking like good mail", "bold")
        output.say_table(
            [[each.sender, each.subject] for each in misplaced[:ROWS_FROM_JUNK]], indent=2
        )
        more = (
            f"And {len(misplaced) - ROWS_FROM_JUNK:,} more. " if misplaced[ROWS_FROM_JUNK:] else ""
        )
        output.say(f"{more}Drag out what you want to keep; none of it was learned as spam.")


def _start(report: PassReport, shared: int) -> str:
    from_group = f"{output.count(shared, 'example')} from its `share` group"
    if learned := events.learned(report.events):
        return f"learned from {output.examples(learned)}{f', and {from_group}' * bool(shared)}."
    if shared:
        return f"starts trained, on {from_group}."
    return "found nothing new to learn from, and sorts by its built-in knowledge until it does."
