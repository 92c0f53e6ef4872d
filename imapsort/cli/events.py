"""Rows of the action log, for people and for programs."""

from collections import Counter
from collections.abc import Iterable, Sequence

from imapsort.cli import output
from imapsort.config.settings import Account
from imapsort.errors import UsageError
from imapsort.learn.classifiers import Label, Opinion
from imapsort.rules.decide import ON_THE_USERS_WORD
from imapsort.rules.moves import Action
from imapsort.store.log import Event
from imapsort.store.state import open_for_reading


def as_json(event: Event) -> dict[str, object]:
    return {
        "id": event.id,
        "time": output.iso_time(event.time),
        "action": event.action,
        "label": event.label,
        "reason": event.reason,
        "score": event.score,
        "probability": None if event.score is None else Opinion(event.score).probability,
        "folder": event.folder or None,
        "sender": event.sender,
        "subject": event.subject,
    }


def what_happened(event: Event) -> str:
    if event.action is not Action.LEARNED:
        return event.action.value
    return {Label.SPAM: "learned spam", Label.HAM: "learned good", None: "unlearned"}[event.label]


def why(event: Event) -> str:
    if event.action.meant is Action.FILED:
        return f"into {event.folder}: {event.reason}"
    if event.action is Action.WARNED:
        return f"left in INBOX: {event.reason}"
    if event.score is None or event.reason in ON_THE_USERS_WORD:
        return event.reason
    return f"{chance(event.score)} spam: {event.reason}"


def chance(score: float) -> str:
    """Of spam, to as many places as tell it from certainty."""
    probability = Opinion(score).probability
    if probability > 0.9999:
        return ">99.99%"
    if probability < 0.01:
        return "<1%"
    return f"{probability:.{(probability > 0.9) + (probability > 0.995)}%}".replace(".0%", "%")


def learned(events: Iterable[Event]) -> Counter[Label]:
    return Counter(each.label for each in events if each.action is Action.LEARNED and each.label)


def moves(events: Iterable[Event]) -> list[Event]:
    """Those that imapsort made of its own accord, or would have made."""
    return [each for each in events if each.score is not None and each.action is not Action.WARNED]


def warnings(events: Iterable[Event]) -> list[Event]:
    return [each for each in events if each.action is Action.WARNED]


def say_warnings(events: Sequence[Event], *, with_ids: bool = True) -> None:
    """Whom each poses as goes under its row, and is never cut off."""
    table = [["ID", "From", "Subject"], *([str(it.id), it.sender, it.subject] for it in events)]
    output.say_table(
        [row if with_ids else ["", *row[1:]] for row in table],
        indent=2,
        styles=["dim", *["yellow"] * len(events)],
        notes=["", *(each.reason for each in events)],
    )


def say_moves(events: Sequence[Event], *, with_ids: bool = True) -> None:
    table = [["ID", "Spam", "To", "From", "Subject"]] + [
        [str(each.id), chance(each.score or 0), each.folder, each.sender, each.subject]
        for each in events
    ]
    if all(each.action.meant is Action.MOVED for each in events):
        table = [row[:2] + row[3:] for row in table]
    if events:
        output.say_table([row[not with_ids :] for row in table], indent=2, styles=["dim"])


def find(accounts: Sequence[Account], ids: Iterable[int]) -> dict[str, list[Event]]:
    """By account name. Raises UsageError for an ID that none of the accounts has."""
    missing = dict.fromkeys(ids)
    found: dict[str, list[Event]] = {}
    for account in accounts:
        with open_for_reading(account) as state:
            for event in filter(None, map(state.log.get, list(missing))):
                found.setdefault(account.name, []).append(event)
                del missing[event.id]
    if missing:
        raise UsageError(f"The log has no ID {next(iter(missing))}; `imapsort log` lists them.")
    return found
