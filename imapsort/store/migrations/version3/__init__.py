"""Format 3: messages have speakers, and the facts hold no model's opinion."""

import sqlite3

from imapsort.store.migrations.version3 import facts, intents, memos, posted, speakers


def migrate(connection: sqlite3.Connection) -> None:
    memos.migrate(connection)  # first, as it makes the table of accounts anew
    intents.migrate(connection)
    posted.migrate(connection)
    # Models are a cache of the ledger, and these were built by other rules.
    connection.execute("DELETE FROM snapshots")
    connection.execute("DELETE FROM models")
    speakers.migrate(connection)
    facts.migrate(connection)
