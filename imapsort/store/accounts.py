"""Each account's own row: who it is, and how its passes went."""

import sqlite3
from typing import Any, NamedTuple

from imapsort.config.settings import Account
from imapsort.errors import ImapsortError
from imapsort.store import database
from imapsort.store.table import AccountTable

_TABLES = """
ledger cursors arrivals intents downloads strikes correspondents contacts cues letters log memos
posted
"""


class Health(NamedTuple):
    mailbox: str
    last_success: float | None  # when the last completed pass began
    last_error: str | None  # None if the last pass went well
    last_error_at: float | None
    refusals: int  # logins refused in a row
    refused_hint: bytes | None  # tells a changed secret from the refused one
    not_before: float  # the server is left alone until then


class Accounts(AccountTable):
    def health(self) -> Health:
        return Health(*self._select(", ".join(Health._fields)))

    def update(self, **columns: object) -> None:
        settings = ", ".join(f"{name} = ?{index}" for index, name in enumerate(columns, 2))
        self._run(f"UPDATE accounts SET {settings} WHERE id = ?1", *columns.values())

    def erase(self) -> None:
        for table in _TABLES.split():
            self._run(f"DELETE FROM {table} WHERE account = ?1")
        self._run("DELETE FROM accounts WHERE id = ?1")

    def _select(self, columns: str) -> tuple[Any, ...]:
        row = self._run(f"SELECT {columns} FROM accounts WHERE id = ?1").fetchone()
        if row is None:
            raise ImapsortError("This account has been removed meanwhile; nothing more is done.")
        return tuple(row)


def find(connection: sqlite3.Connection, account: Account) -> int | None:
    """By its mailbox, or else by its name within its own config: it may change one, not both."""
    config = _config_of(account)
    rows = connection.execute("SELECT id, name, mailbox, config FROM accounts").fetchall()
    ranked, spoken_for = [], {identity for _, identity in account.others}
    for number, name, mailbox, its_config in rows:
        same_name = name == account.name
        # Tunnels and bridges put different mailboxes on one host, under one login.
        is_sibling = (name, account.identity) in account.others and its_config in (config, None)
        if mailbox.casefold() == account.identity and not is_sibling:
            ranked.append((0, not same_name, number))
        elif same_name and its_config == config and mailbox.casefold() not in spoken_for:
            ranked.append((1, False, number))
    return min(ranked)[2] if ranked else None


def find_or_add(connection: sqlite3.Connection, account: Account) -> int:
    names = (account.name, _config_of(account))
    number = find(connection, account)
    sql = "SELECT name, config FROM accounts WHERE id = ?"
    if number and connection.execute(sql, [number]).fetchone() == names:
        return number
    with database.transaction(connection):
        if number := find(connection, account):
            sql = "UPDATE accounts SET name = ?, config = ? WHERE id = ?"
            connection.execute(sql, (*names, number))
            return number
        sql = "INSERT INTO accounts (name, config, mailbox) VALUES (?, ?, ?)"
        return connection.execute(sql, (*names, account.mailbox)).lastrowid or 0


def _config_of(account: Account) -> str:
    return ascii(str(account.config_file))
