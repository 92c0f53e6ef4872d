"""Each message gets its speaker."""

import sqlite3
import zlib

from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Message


def migrate(connection: sqlite3.Connection) -> None:
    connection.execute("DELETE FROM downloads")  # a cache, whose rows lack the speaker
    connection.execute("ALTER TABLE ledger ADD speaker TEXT NOT NULL DEFAULT ''")
    rows = connection.execute(
        "SELECT id, sender, data FROM ledger LEFT JOIN excerpts ON message = id WHERE sender != ''"
    )
    speakers = [(speaker_of(_message(sender, data)).key, number) for number, sender, data in rows]
    connection.executemany("UPDATE ledger SET speaker = ? WHERE id = ?", speakers)
    connection.execute("CREATE INDEX speakers ON ledger (account, speaker) WHERE speaker != ''")


def _message(sender: str, excerpt: bytes | None) -> Message:
    try:
        return Message.from_excerpt(excerpt or b"")
    except (zlib.error, TypeError, ValueError):  # it was dropped, or is damaged
        return Message(sender=sender)
