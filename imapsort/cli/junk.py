"""`junk`."""

from argparse import Namespace

from imapsort.actions import junk as junking
from imapsort.actions.junk import Junked
from imapsort.cli import accounts, events, output
from imapsort.config.settings import Account
from imapsort.engine.access import open_session
from imapsort.engine.progress import Progress
from imapsort.store.state import open_state


def junk(arguments: Namespace) -> int:
    chosen, dry_run = accounts.chosen(arguments), arguments.dry_run
    named = events.find(chosen, arguments.ids)

    def job(account: Account, progress: Progress) -> Junked:
        with (
            open_state(account, scratch=dry_run) as state,
            state.locked(),
            open_session(state) as session,
        ):
            return junking.junk(state, session, named[account.name], progress)

    def as_json(result: Junked) -> dict[str, object]:
        rows = [events.as_json(each) | ({"id": None} if dry_run else {}) for each in result.events]
        return {"dry_run": dry_run, "junked": rows}

    outcomes = accounts.serve([each for each in chosen if each.name in named], job)
    for account, result in outcomes.results:
        if not arguments.json:
            _say(account, result, dry_run=dry_run)
        for event in result.missing:
            output.warn(
                f"{account.name}: ID {event.id} has been deleted, or is in a folder that imapsort "
                "does not read, so it was not junked."
            )
    if arguments.json:
        outcomes.say_json(as_json)
    return outcomes.exit_code or int(any(result.missing for _, result in outcomes.results))


def _say(account: Account, result: Junked, *, dry_run: bool) -> None:
    if moved := result.events:
        what = f"{output.count(len(moved), 'message')} to {result.folder}"
        output.say(f"{account.name}: {'would move' if dry_run else 'moved'} {what}.")
        output.say_table([[each.sender, each.subject] for each in moved], indent=2)
        if not dry_run:
            ids = " ".join(str(each.id) for each in moved)
            output.say_command("It counts as your verdict. If it was a mistake:", f"undo {ids}")
    for event in result.already:
        output.say(f"{account.name}: ID {event.id} is already in {result.folder}.")
