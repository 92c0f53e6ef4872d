"""When silence, failure or skipped mail means that sorting has stopped."""

from collections.abc import Sequence
from typing import NamedTuple

from imapsort.rules.facts import DAY, HOUR

PASSES_SKIPPING = 3
INTERVALS_KEPT = 8
SHORTEST_INTERVAL = 50  # quicker passes were made by hand, or woken by mail
LEAST_PATIENCE = HOUR
MOST_PATIENCE = 6 * DAY
PASSING_FAULT = HOUR / 2  # outlasts a restart of a server or a router


class Outage(NamedTuple):
    """A time in which an account was not sorting whenever it was looked at."""

    since: float
    is_lasting: bool = False  # it is no passing fault, and so is to be told of
    notified: bool = False  # by the `notify` command
    posted: bool = False  # to the `digest_to` account


def continued(outage: Outage | None, began_after: float, now: float) -> Outage:
    """The outage of an account that is not sorting now, and was at the time `began_after`.

    One look never makes it lasting, since the machine may only just have woken.
    """
    if outage and outage.is_lasting:
        return outage
    since = min(outage.since, now) if outage and not outage.since < began_after <= now else now
    return Outage(since, is_lasting=now - since >= PASSING_FAULT)


def with_interval(intervals: Sequence[float], last: float | None, now: float) -> list[float]:
    """The latest intervals between passes, with the one that has just ended."""
    new = [round(now - last)] if last is not None and now - last >= SHORTEST_INTERVAL else []
    return [*intervals, *new][-INTERVALS_KEPT:]


def in_words(seconds: float) -> str:
    """Such as "3 days", rounded down."""
    for unit, length in (("day", DAY), ("hour", HOUR), ("minute", 60)):
        if number := int(max(seconds, 0) // length):
            return f"{number:,} {unit}{'s' * (number > 1)}"
    return "a moment"


def patience(intervals: Sequence[float]) -> float:
    """How many seconds may go by without a pass. Until a rhythm shows, a daily one is assumed."""
    # The longest interval may have been an outage.
    usual = sorted(intervals)[-2] if len(intervals) >= 4 else max([DAY, *intervals])
    return min(max(3 * usual, LEAST_PATIENCE), MOST_PATIENCE)
