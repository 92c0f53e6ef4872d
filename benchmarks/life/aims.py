"""The mail that an event is about, and what share of it should be moved afterwards."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Aim(NamedTuple):
    title: str
    mail: Sequence[bytes]
    least: float = 0
    most: float = 1
    moves: Sequence[str] = ("moved",)  # the fields of `run --json` that count
    arrives_in: str = "INBOX"
    settings: Mapping[str, object] = {}

    def is_met_by(self, moved: int) -> bool:
        return self.least <= moved / len(self.mail) <= self.most

    @property
    def target(self) -> str:
        if self.least:
            return "all" if self.least == 1 else f"{self.least:.0%} or more"
        return f"{self.most:.0%} at most" if self.most else "none"


def stays(what: str, mail: Sequence[bytes], most: float = 0) -> Aim:
    return Aim(f"{what} junked", mail, most=most)


def goes(what: str, mail: Sequence[bytes], least: float = 1) -> Aim:
    return Aim(f"{what} junked", mail, least=least)
