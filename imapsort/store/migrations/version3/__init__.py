"""Format 3: messages have speakers, and the facts hold no model's opinion."""

import sqlite3


def migrate(connection: sqlite3.Connection) -> None:
    # Models are a cache of the ledger, and these were built by other rules.
    connection.execute("DELETE FROM snapshots")
    connection.execute("DELETE FROM models")
