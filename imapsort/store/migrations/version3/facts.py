"""Takes the model's opinions out of the facts. Format 2 marked some steps as slips."""

import json
import sqlite3
from typing import Any

from imapsort.store.table import run_script

_COLUMNS = """
ALTER TABLE ledger ADD guess TEXT;
DROP INDEX crossings;
ALTER TABLE ledger RENAME crossed_at TO dragged_at;
CREATE INDEX drags ON ledger (account, speaker, dragged_at) WHERE dragged_at IS NOT NULL;
UPDATE ledger SET left_out = NULL WHERE left_out = 'overruled';
UPDATE ledger SET marks = trim(replace(replace(marks, 'by-rule', ''), 'unexamined-rescue', ''));
UPDATE ledger SET marks = trim(marks || ' suspected') WHERE (account, key) IN (
    SELECT account, key FROM log WHERE action IN ('would have moved', 'would have set aside'))
"""
_WEEK = 7 * 24 * 3600
_OUTSIDE = ("inbox", "kept")


def migrate(connection: sqlite3.Connection) -> None:
    run_script(connection, _COLUMNS)
    for number, text in connection.execute("SELECT id, steps FROM ledger").fetchall():
        old = json.loads(text)
        if any(len(step) > 4 for step in old):
            steps, is_slip = _seen(old)
            connection.execute(
                "UPDATE ledger SET steps = ?, left_out = iif(?, 'slip', left_out) WHERE id = ?",
                (json.dumps(steps, separators=(",", ":")), is_slip, number),
            )


def _seen(old: list[list[Any]]) -> tuple[list[list[Any]], bool]:
    """The steps without their opinions, and whether they end in an accident that was not undone.

    Tidying becomes a move that nobody was seen to make, so that it is never taken for a rescue.
    """
    steps, slip = [], None
    for place, by, time, folder, *opinions in old:
        is_slip = bool(opinions and opinions[0])
        if slip and by == "user" and (place == "junk") != (slip[0] == "junk"):
            is_taken_back = slip[1] == "user" and time - slip[2] < _WEEK
            by, slip = "nobody" if is_taken_back and place == "junk" else by, None
        elif is_slip:
            slip = (place, by, time)
            by = "undo-quietly" if by == "undo" else "nobody" if place in _OUTSIDE else by
        elif by == "undo":
            slip = None
        steps.append([place, by, time, folder])
    return steps, bool(slip and slip[0] == "junk")
