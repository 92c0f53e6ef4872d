import sqlite3


class Table:
    """One account's rows. In SQL, `?1` is the account, and further parameters follow it."""

    def __init__(self, connection: sqlite3.Connection, account: int) -> None:
        self._connection = connection
        self._account = account

    def _run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, (self._account, *parameters))
