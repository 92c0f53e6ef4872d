"""Which accounts are not sorting, and who has been told.

It is a file beside the state file, so that it also covers a state file that cannot be used.
"""

import contextlib
import json
import zlib
from collections.abc import Mapping
from pathlib import Path

from imapsort.config.settings import Account
from imapsort.files import locked, write_private
from imapsort.rules.health import Outage

LOCK_SECONDS = 5


class Outages:
    """Those of all the accounts in one account's config, by name."""

    def __init__(self, account: Account) -> None:
        config = zlib.crc32(ascii(str(account.config_file)).encode())
        self._path = Path(f"{account.database.resolve()}.{config:08x}.outages")

    def get(self) -> dict[str, Outage]:
        try:
            return {name: Outage(**it) for name, it in json.loads(self._path.read_bytes()).items()}
        except (FileNotFoundError, ValueError):  # at worst, someone is told again
            return {}

    def put(self, outages: Mapping[str, Outage]) -> None:
        """The caller holds the lock."""
        if outages != self.get():
            noted = {name: outage._asdict() for name, outage in outages.items()}
            write_private(self._path, json.dumps(noted).encode())

    def locked(self) -> contextlib.AbstractContextManager[bool]:
        """Yields whether the lock was won."""
        return locked(Path(f"{self._path}.lock"), LOCK_SECONDS)
