"""What the tables have in common."""

import sqlite3
from collections.abc import Iterable, Sequence

from imapsort.rules.location import Location

NO_LOCATION = (None, None, None)


class AccountTable:
    """One account's rows. In SQL, `?1` is the account, and further parameters follow it."""

    def __init__(
        self, connection: sqlite3.Connection, account: int, others: Sequence[int] = ()
    ) -> None:
        self._connection = connection
        self._account = account
        # The account, and those that it shares with.
        self._in_group = f"account IN ({', '.join(['?1', *map(str, others)])})"

    def _run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, (self._account, *parameters))

    def _run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(sql, ((self._account, *row) for row in rows))


def run_script(connection: sqlite3.Connection, script: str) -> None:
    """Unlike `executescript`, within the open transaction."""
    for statement in script.split(";"):
        connection.execute(statement)


def location_of(folder: str | None, uidvalidity: int, uid: int) -> Location | None:
    return None if folder is None else Location(folder, uidvalidity, uid)
