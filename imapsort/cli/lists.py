"""`allow` and `block`."""

import re
from argparse import Namespace
from collections.abc import Mapping, Sequence

from imapsort.actions.accounts import protected_senders
from imapsort.actions.search import blocked_in_inbox
from imapsort.cli import accounts, config_file, events, output
from imapsort.config import reader, writer
from imapsort.config import settings as config
from imapsort.config.settings import Account
from imapsort.engine.progress import Progress
from imapsort.errors import UsageError
from imapsort.store.log import Event
from imapsort.store.state import open_for_reading

_OPPOSITE = {"allow": "block", "block": "allow"}


def allow(arguments: Namespace) -> int:
    key = arguments.command
    if arguments.remove and not arguments.senders:
        raise UsageError(f"Say what to remove, as in `imapsort {key} --remove shop.example`.")
    before = accounts.chosen(arguments)
    names = _names(arguments.senders, strict=not arguments.remove)
    if names:
        _change(arguments, key, names)
    after = accounts.chosen(arguments)
    left = _left_in_inbox(after, names) if names and key == "block" and not arguments.remove else {}
    if arguments.json:
        output.say_json([_describe(account, left.get(account.name)) for account in after])
    elif names:
        for name in names:
            _say_change(before, key, name, removed=arguments.remove)
        if left:
            _say_left(left)
    else:
        listed = {each.name: sorted(getattr(each.lists, key)) for each in before}
        _say_senders(f"on the {key} list", listed)
        _say_senders(
            "protected, as you wrote to them, have their card or rescued their mail",
            {each.name: protected_senders(each) for each in before},
        )
    return 0


block = allow


def _names(typed: Sequence[str], *, strict: bool) -> list[str]:
    """As pasted from a mail client, too: `Ann <ann@a.example>`, or `mailto:ann@a.example,`."""
    names = []
    for text in typed:
        for word in re.findall(r"<([^<>]*)>", text) or text.replace(",", " ").split() or [text]:
            name = reader.sender_name(word.strip().removeprefix("mailto:"))
            # A bare word is more often a slip than a whole top-level domain.
            if not reader.is_sender(name) or (strict and not re.search("[.@]", word)):
                raise UsageError(
                    f"'{text[:80]}' is no address or domain; write one like ann@example.org, "
                    "example.org or .org."
                )
            names.append(name)
    return list(dict.fromkeys(names))


def _change(arguments: Namespace, key: str, names: list[str]) -> None:
    path, only = config.locate(arguments.config), arguments.account

    def edit(data: bytes) -> bytes:
        if not arguments.remove:
            data = writer.with_senders(data, path, _OPPOSITE[key], names, only, listed=False)
        return writer.with_senders(data, path, key, names, only, listed=not arguments.remove)

    config_file.change(path, edit)


def _say_change(before: Sequence[Account], key: str, name: str, *, removed: bool) -> None:
    def had(key: str) -> list[bool]:
        return [name in getattr(account.lists, key) for account in before]

    whose = "every account" if len(before) > 1 else before[0].name
    if removed:
        what = "is now off" if any(had(key)) else "was not on"
        whose = "any account" if len(before) > 1 and not any(had(key)) else whose
    else:
        what = "was already on" if all(had(key)) else "is now on"
    also = (
        f", and off the {_OPPOSITE[key]} list" if not removed and any(had(_OPPOSITE[key])) else ""
    )
    output.say(f"{name} {what} the {key} list of {whose}{also}.")


def _left_in_inbox(blocking: Sequence[Account], names: Sequence[str]) -> dict[str, list[Event]]:
    """By account, their mail that was there when last seen."""

    def job(account: Account, _: Progress) -> list[Event]:
        with open_for_reading(account) as state:
            return blocked_in_inbox(state, frozenset(names))

    return {account.name: rows for account, rows in accounts.serve(blocking, job).results}


def _say_left(left: Mapping[str, Sequence[Event]]) -> None:
    rows = [row for each in left.values() for row in each]
    if not rows:
        output.say("No mail of theirs is known to be in INBOX.")
        return
    each_one = ", ".join(f"{len(its):,} for {name}" for name, its in left.items() if its)
    where = f" ({each_one})" if len(left) > 1 else ""
    verb, them = ("is", "it") if len(rows) == 1 else ("are", "them")
    output.say_command(
        f"{output.count(len(rows), 'message')} of theirs {verb} still in INBOX{where}, as far as "
        f"the last pass knew. To junk {them}:",
        f"junk {' '.join(str(row.id) for row in rows)}",
    )


def _describe(account: Account, in_inbox: Sequence[Event] | None) -> dict[str, object]:
    return {
        "account": account.name,
        "error": None,
        "allow": sorted(account.lists.allow),
        "block": sorted(account.lists.block),
        "protected": protected_senders(account),
        **({} if in_inbox is None else {"in_inbox": list(map(events.as_json, in_inbox))}),
    }


def _say_senders(title: str, by_account: Mapping[str, Sequence[str]]) -> None:
    """Accounts with the same senders share a heading."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for name, senders in by_account.items():
        groups.setdefault(tuple(senders), []).append(name)
    for senders, names in groups.items():
        output.say(f"{', '.join(names)}: {title}", "bold")
        for sender in senders or ["(nobody)"]:
            output.say(f"  {sender}")
