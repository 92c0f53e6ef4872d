"""The state file's format. docs/storage.md describes the tables."""

import importlib
import sqlite3

APPLICATION_ID = int.from_bytes(b"imso")
FORMAT_VERSION = 3


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """From a version to the newest, within the caller's transaction."""
    from imapsort.store.ledger import relabel

    for number in range(version + 1, FORMAT_VERSION + 1):
        importlib.import_module(f"imapsort.store.migrations.version{number}").migrate(connection)
    relabel(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
