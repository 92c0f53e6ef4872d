"""Every intent names its folder. One from format 1 named none where several were Junk."""

import sqlite3


def migrate(connection: sqlite3.Connection) -> None:
    # If spam goes to another of them, the next pass finds the move unwanted and plans it anew.
    connection.execute(
        """UPDATE intents SET folder = coalesce(
            (SELECT min(folder) FROM cursors WHERE account = intents.account AND role = 'junk'), '')
        WHERE folder = '' AND action = 'moved'"""
    )
