"""A table of the messages that imapsort has posted, which begins with the digests in INBOX."""

import json
import sqlite3

_TABLE = """
CREATE TABLE posted (
    account INTEGER NOT NULL,
    message_id TEXT NOT NULL,
    author INTEGER NOT NULL,
    topic TEXT NOT NULL,
    occasion REAL NOT NULL,
    made_at REAL NOT NULL,
    tells_since REAL NOT NULL,
    uidvalidity INTEGER NOT NULL,
    first_uid INTEGER NOT NULL,
    uid_count INTEGER NOT NULL,
    is_seen INTEGER NOT NULL,
    PRIMARY KEY (account, author, topic, occasion)
) WITHOUT ROWID
"""
_INSERT = "INSERT INTO posted VALUES (?1, ?2, ?1, 'digest', ?3, ?4, ?5, ?6, ?7, ?8, ?9)"
_ID_ENDING = "@imapsort.invalid"  # all that was kept of a Message-ID
_LONGEST_PERIOD = 7 * 86400
_UIDS_AHEAD = 200  # of INBOX's cursor, among which a digest that no pass has seen lies


def migrate(connection: sqlite3.Connection) -> None:
    connection.execute(_TABLE)
    memos = connection.execute("SELECT account, fields FROM memos WHERE name = 'digests'")
    for account, fields in memos.fetchall():
        memo = json.loads(fields)
        awaited_id, unsent_at = memo.pop("awaited_id", None), memo.pop("unsent_at", None)
        connection.execute(
            "UPDATE memos SET fields = ? WHERE account = ? AND name = 'digests'",
            (json.dumps(memo), account),
        )
        digests = [(_ID_ENDING, *each, 1, True) for each in _seen_in_inbox(connection, account)]
        if awaited_id:
            cursor = connection.execute(
                "SELECT uidvalidity, next_uid FROM cursors WHERE account = ? AND role = 'inbox'",
                [account],
            ).fetchone()
            made_at = unsent_at or memo.get("made_at") or 0
            uidvalidity, next_uid = cursor or (0, 1)
            digests.append((awaited_id, made_at, uidvalidity, next_uid, _UIDS_AHEAD, False))
        before = 0.0
        for number, (message_id, made_at, *rest) in enumerate(digests):
            # One that was cut is still that of the period which the memo names.
            is_cut = message_id == awaited_id and unsent_at and memo.get("made_at")
            occasion = memo["made_at"] if is_cut else number
            since, before = max(before, made_at - _LONGEST_PERIOD), made_at
            connection.execute(_INSERT, (account, message_id, occasion, made_at, since, *rest))


def _seen_in_inbox(connection: sqlite3.Connection, account: int) -> list[tuple[float, int, int]]:
    """The arrival time, UIDVALIDITY and UID of each digest that has never left INBOX.

    A first pass took any imitation for a digest, so what it found does not count.
    """
    rows = connection.execute(
        "SELECT steps, marks, sender, arrived, uidvalidity, uid FROM ledger WHERE account = ?",
        [account],
    )
    found = [(steps, *rest) for text, *rest in rows if (steps := json.loads(text))]
    first_pass = min((steps[0][2] for steps, *_ in found), default=0)
    return sorted(
        (arrived, uidvalidity, uid)
        for steps, marks, sender, arrived, uidvalidity, uid in found
        if "not-mail" in marks
        and sender == "digest@imapsort.invalid"
        and uid is not None
        and [step[0] for step in steps] == ["inbox"]
        and steps[0][2] > first_pass
    )
