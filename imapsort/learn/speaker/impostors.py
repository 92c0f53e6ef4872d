"""Mail that poses as someone whom the user knows."""

from typing import NamedTuple

# How every impostor's reason begins.
POSING = ("poses as", "may pose as")


class Impostor(NamedTuple):
    is_sure: bool
    reason: str  # whom it poses as, and that person's usual address
