"""Every intent names its target. One from format 1 named none where several were Junk."""

import sqlite3


def migrate(connection: sqlite3.Connection) -> None:
    # If spam goes to another of them, the next pass finds the move unwanted and plans it anew.
    connection.execute(
        """UPDATE intents SET target = coalesce(
            (SELECT min(folder) FROM cursors WHERE account = intents.account AND role = 'junk'), '')
        WHERE target = '' AND action = 'moved'"""
    )
