"""The one memo in each account's row becomes several small ones, in a table of their own."""

import json
import sqlite3
from typing import Any

from imapsort.store.table import run_script

# SQLite before 3.35 cannot drop a column. The sequence is kept, so that no id is used twice.
_TABLES = """
CREATE TABLE memos (
    account INTEGER NOT NULL,
    name TEXT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (account, name)
) WITHOUT ROWID;
ALTER TABLE accounts RENAME TO old_accounts;
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    mailbox TEXT NOT NULL,
    config TEXT,
    last_success REAL,
    last_error TEXT,
    last_error_at REAL,
    refusals INTEGER NOT NULL DEFAULT 0,
    refused_hint BLOB,
    not_before REAL NOT NULL DEFAULT 0
);
UPDATE sqlite_sequence SET name = 'accounts' WHERE name = 'old_accounts';
INSERT INTO accounts SELECT id, name, mailbox, config, last_success, last_error, last_error_at,
    refusals, refused_hint, not_before FROM old_accounts;
DROP TABLE old_accounts
"""
# For each new memo, the former name of each field.
_FIELDS = {
    "contacts": {"fingerprint": "contacts", "problems": "contact_problems"},
    "brake": {"regulars": "regulars"},
    "digests": {
        "made_at": "digest_at",
        "awaited_id": "digest_id",
        "unsent_at": "digest_unsent",
        "empty_at": "digest_empty_at",
    },
    "folders": {"junk": "junk_folder", "kept": "kept_folders", "filing": "filing"},
    "growth": {"since_pruning": "since_pruning"},
    "moves": {"ignored": "moves_ignored"},
    "passes": {"intervals": "intervals", "problems": "problems", "warned_at": "said"},
    "reporters": {"counts": "reporters"},
    "rescan": {"due": "rescan_due"},
    "skipped": {"passes": "skipping"},
}
_CLOCKS = ("newest", "longest_gap", "least_lead", "most_lead", "doubted_at")


def migrate(connection: sqlite3.Connection) -> None:
    old = connection.execute("SELECT id, memo FROM accounts").fetchall()
    run_script(connection, _TABLES)
    connection.executemany(
        "INSERT INTO memos VALUES (?, ?, ?)",
        [
            (account, name, json.dumps(fields))
            for account, memo in old
            for name, fields in _split(json.loads(memo)).items()
        ],
    )


def _split(old: dict[str, Any]) -> dict[str, dict[str, Any]]:
    memos = {
        name: {field: old[former] for field, former in fields.items() if former in old}
        for name, fields in _FIELDS.items()
    }
    memos["clocks"] = dict(zip(_CLOCKS, old.get("clocks", ()), strict=False))
    when, number = old.get("stamped_earlier", (0, 0))
    memos["skipped"] |= {"stamped_earlier": number, "stamped_earlier_at": when}
    return memos
