"""The state file. `state.open_state` gives one account's part of it."""

from typing import NamedTuple


class Location(NamedTuple):
    """One copy of a message on the server."""

    folder: str  # its wire name
    uidvalidity: int
    uid: int
