"""Accounts that have stopped sorting for longer than a passing fault lasts."""

import functools
import time

from imapsort.config.settings import Account
from imapsort.engine.postbox import open_postbox
from imapsort.engine.troubles import Condition, Halt, halt_of
from imapsort.errors import StateError
from imapsort.rules.health import Outage
from imapsort.store.outages import Outages
from imapsort.store.state import open_for_reading, open_state


def current_halt(account: Account, now: float) -> Halt | None:
    """Why it is not sorting, or None if it is. A state file that cannot be used is a reason too."""
    try:
        with open_for_reading(account) as state:
            return halt_of(state, now)
    except StateError as error:
        return Halt(Condition.FAILING, [str(error)])


def stopped_dependants(account: Account) -> list[str]:
    """A few sentences on each account that has stopped, of those whose `digest_to` is this one."""
    outages = Outages(account).get() if account.dependants else {}
    return [
        f"{_headline(each, outage)} {halt.reason}"
        for each in account.dependants
        if (outage := outages.get(each.name))
        and outage.is_lasting
        and (halt := current_halt(each, time.time()))
    ]


def post_word(account: Account, outage: Outage, halt: Halt, now: float) -> None:
    """Puts the one message about this outage into the INBOX of the `digest_to` account.

    The caller holds the lock on the outages, so no other process does the same.
    """
    from imapsort.digest.stopped import stop_message

    with open_state(account) as state, open_postbox(state) as postbox:
        paragraphs = [_headline(account, outage), halt.reason]
        compose = functools.partial(
            stop_message, account.name, paragraphs, postbox.account.username, now
        )
        postbox.post("stopped", outage.since, now, compose)


def _headline(account: Account, outage: Outage) -> str:
    since = time.strftime("%-d %b at %H:%M", time.localtime(outage.since))
    return f"The account {account.name} has not been sorted since {since}."
