"""Telling the user that sorting has stopped or goes on: `notify`, `digest_to` and `heartbeat`.

This runs after the passes or beside them, so nothing here holds up any sorting. Every process
looks at all the accounts of its config, whichever of them it serves.
"""

import contextlib
import os
import time
from collections.abc import Iterator, Mapping, Sequence

from imapsort.config.settings import Account
from imapsort.engine.outages import current_halt, post_word
from imapsort.engine.troubles import Condition, Halt
from imapsort.errors import ImapsortError, legible
from imapsort.rules import health
from imapsort.rules.health import Outage
from imapsort.store.outages import Outages

COMMAND_SECONDS = 30


def are_wanted(accounts: Sequence[Account]) -> bool:
    return any(each.notify or each.heartbeat or each.digest_to for each in accounts)


def halts_of(accounts: Sequence[Account], failures: Mapping[str, str]) -> dict[str, Halt]:
    """Those that are not sorting, by name. `failures` may be missing from the state file."""
    now, halts = time.time(), {}
    for account in accounts:
        halt, failure = current_halt(account, now), failures.get(account.name)
        if failure and not (halt and halt.condition is Condition.FAILING):
            halt = Halt(Condition.FAILING, [failure])
        if halt:
            halts[account.name] = halt
    return halts


def tell(accounts: Sequence[Account], halts: Mapping[str, Halt]) -> Iterator[str]:
    """Tells of each stop and each resumption once. Yields what could not be done."""
    stored = Outages(accounts[0])
    if not halts and not stored.get():
        return
    with stored.locked() as won:
        if not won:  # another process is telling
            return
        before, now = stored.get(), time.time()
        outages = {each.name: before[each.name] for each in accounts if each.name in before}
        for account in accounts:
            name, halt = account.name, halts.get(account.name)
            if halt and halt.condition is not Condition.NOT_STARTED:
                outage = health.continued(before.get(name), halt.began_after, now)
                is_news = outage.is_lasting and bool(account.notify) and not outage.notified
                outages[name] = outage._replace(notified=outage.notified or is_news)
                stored.put(outages)  # first, so that a command is never run twice
                if is_news:
                    yield from _notify(account, "stopped", halt.reason)
            elif not halt and name in outages:
                outage = outages.pop(name)
                stored.put(outages)
                if outage.notified:
                    yield from _notify(account, "resumed", _resumption(outage, now))
        for account in accounts:
            if (untold := outages.get(account.name)) and _is_to_be_posted(account, untold, halts):
                try:
                    post_word(account, untold, halts[account.name], now)
                    outages[account.name] = untold._replace(posted=True)
                except ImapsortError as error:  # it is tried again next time
                    yield f"Could not tell {account.digest_to} that {account.name} stopped. {error}"
        stored.put(outages)


def _is_to_be_posted(account: Account, outage: Outage, halts: Mapping[str, Halt]) -> bool:
    """Not while the recipient's own passes fail, which would only add to its failed logins."""
    theirs = halts.get(account.digest_to or "")
    is_reachable = account.digest_to and not (theirs and theirs.condition is Condition.FAILING)
    return bool(is_reachable) and outage.is_lasting and not outage.posted


def beat(account: Account) -> list[str]:
    """Runs the `heartbeat` of this account's config. Returns what went wrong."""
    return _run("heartbeat", account.heartbeat, account, {})


def _resumption(outage: Outage, now: float) -> str:
    return f"It is sorting again, after {health.in_words(now - outage.since)}."


def _notify(account: Account, event: str, reason: str) -> list[str]:
    variables = {
        "IMAPSORT_EVENT": event,
        "IMAPSORT_ACCOUNT": account.name,
        "IMAPSORT_REASON": f"{legible(reason)}.",
    }
    failures = _run("notify", account.notify, account, variables)
    return [f"{failure} It was to say that {account.name} has {event}." for failure in failures]


def _run(
    key: str, command: str | None, account: Account, variables: Mapping[str, str]
) -> list[str]:
    """What went wrong. Neither the command nor its output is quoted, as they may hold a secret."""
    if not command:
        return []
    import signal
    import subprocess

    try:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=account.config_folder,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # so that all it starts can be ended with it
        )
    except (OSError, UnicodeError) as error:
        return [f"The `{key}` command could not be started ({legible(str(error))})."]
    try:
        code = process.wait(COMMAND_SECONDS)
    except subprocess.TimeoutExpired:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return [
            f"The `{key}` command was ended after {COMMAND_SECONDS} s; see that it never waits."
        ]
    failed = f"The `{key}` command failed with exit code {code}; run it yourself to see why."
    return [failed] if code else []
