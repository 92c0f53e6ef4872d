"""A config that is read again whenever its file changes."""

import threading
from collections.abc import Callable
from pathlib import Path

from imapsort.config import reader
from imapsort.config.settings import Account
from imapsort.errors import UsageError


class Follower:
    def __init__(
        self, path: Path, only: str | None, on_change: Callable[[UsageError | None], None]
    ) -> None:
        """`on_change` gets what is wrong with a new config. The old one then stays."""
        self._path, self._only, self._on_change = path, only, on_change
        self._lock = threading.Lock()
        self._stamp = self._stamp_now()
        config = reader.load(path)
        config.select(only)  # which refuses a name that it lacks
        self._accounts = config.accounts

    def accounts(self) -> dict[str, Account]:
        """The chosen ones, by name."""
        return {each.name: each for each in self.all_accounts() if self._only in (None, each.name)}

    def all_accounts(self) -> tuple[Account, ...]:
        with self._lock:
            if (stamp := self._stamp_now()) != self._stamp:
                self._stamp = stamp
                try:
                    self._accounts = self._read()
                except UsageError as error:
                    self._on_change(error)
                else:
                    self._on_change(None)
            return self._accounts

    def _read(self) -> tuple[Account, ...]:
        """It may have none, as after `remove`. An empty file is rather an editor's doing."""
        data = reader.read_bytes(self._path)
        if not data.strip():
            raise UsageError(f"{self._path} is empty.")
        return reader.accounts_in(data, self._path)

    def _stamp_now(self) -> tuple[int, ...]:
        try:
            found = self._path.stat()
        except OSError:
            return ()
        return found.st_ino, found.st_size, found.st_mtime_ns
