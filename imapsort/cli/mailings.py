"""`mailings`."""

import time
from argparse import Namespace

from imapsort.actions.mailings import Sources, sources
from imapsort.cli import accounts, output
from imapsort.config.settings import Account
from imapsort.engine.progress import Progress
from imapsort.store.state import open_state


def mailings(arguments: Namespace) -> int:
    since = time.time() - arguments.since

    def job(account: Account, progress: Progress) -> Sources:
        with open_state(account, scratch=True) as state:
            return sources(state, since, progress)

    outcomes = accounts.serve(accounts.chosen(arguments), job)
    for account, found in outcomes.results:
        if found.problem:
            doubt = "This goes by the last pass, so more may have been opened."
            output.warn(f"{account.name}: {found.problem} {doubt}", "yellow")
    if arguments.json:
        outcomes.say_json(_as_json)
        return outcomes.exit_code
    for number, (account, found) in enumerate(outcomes.results):
        if number:
            output.say()
        _say(account, found, f"since {output.local_time(since).split()[0]}")
    return outcomes.exit_code


def _say(account: Account, found: Sources, period: str) -> None:
    if not found.sources:
        output.say(f"{account.name}: no mailings {period}.")
        return
    received = output.count(sum(each.received for each in found.sources), "mailing")
    senders = output.count(len(found.sources), "sender")
    unopened = sum(not each.opened for each in found.sources)
    never = f" From {unopened:,} of them, none was opened." if unopened else ""
    output.say(f"{account.name}: {received} from {senders} {period}.{never}")
    rows = [
        [each.address, each.name, f"{each.received:,}", f"{each.opened:,}", each.goes_to]
        for each in found.sources
    ]
    output.say_table([["From", "Name", "Came", "Opened", "Now go to"], *rows], styles=["dim"])
    if account.folders.mailings:
        advice = "Drag one to INBOX to keep that sender's there, or two to Junk to end them."
    else:
        advice = "Drag two to Junk to end a sender's. `mailings: FOLDER` in the config files all."
    output.say(advice, "dim")


def _as_json(found: Sources) -> dict[str, object]:
    senders = [each._asdict() | {"latest": output.iso_time(each.latest)} for each in found.sources]
    return {"senders": senders, "problem": found.problem}
