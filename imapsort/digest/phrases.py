"""Addresses, numbers and days, as a digest words them."""

import time

from imapsort.digest.harmless import harmless

_ADDRESS = 60  # characters


def short_address(sender: str) -> str:
    """A long one loses its middle: the end of the domain tells who really sent it."""
    if len(sender) > _ADDRESS:
        sender = f"{sender[: _ADDRESS // 3]}…{sender[-(_ADDRESS // 2) :]}"
    return harmless(sender, _ADDRESS) or "(no sender)"


def chance_of_spam(probability: float | None) -> str:
    if probability is None:
        return ""
    percent = "under 1%" if probability < 0.01 else "over 99.9%" if probability > 0.999 else ""
    return f"{percent or format(probability, '.1%' if probability > 0.99 else '.0%')} spam"


def day_of(moment: float) -> str:
    """In this machine's zone. Empty for a time that no calendar has, as a server may give."""
    try:
        local = time.localtime(moment)
    except (OverflowError, OSError, ValueError):
        return ""
    return time.strftime(f"%a {local.tm_mday} %b", local)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def and_more(number: int) -> str:
    return f"and {number:,} more" if number else ""
