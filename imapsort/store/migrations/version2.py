"""Format 2: the ledger holds facts, and its labels are derived from them."""

import json
import sqlite3
import zlib
from collections import defaultdict
from typing import Any

from imapsort.mail.domains import site
from imapsort.store.migrations.old_excerpts import from_format_1, scrubbed
from imapsort.store.table import run_script

_TABLES = """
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
    not_before REAL NOT NULL DEFAULT 0,
    memo TEXT NOT NULL DEFAULT '{}'
);
INSERT INTO accounts SELECT id, name, mailbox, NULL, last_success, last_error, last_error_at,
    refusals, refused_hint, not_before, '{"rescan_due": true}' FROM old_accounts;
DROP TABLE old_accounts;

ALTER TABLE cursors ADD filed_into INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cursors ADD new_since REAL;

CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (1);

ALTER TABLE ledger RENAME TO old_ledger;
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL,
    key BLOB NOT NULL,
    arrived REAL NOT NULL,
    sender TEXT NOT NULL,
    authenticity TEXT NOT NULL,
    steps TEXT NOT NULL,
    marks TEXT NOT NULL,
    imported TEXT,
    forgotten_at REAL,
    folder TEXT,
    uidvalidity INTEGER,
    uid INTEGER,
    label TEXT,
    basis TEXT,
    labelled_at REAL NOT NULL DEFAULT 0,
    home TEXT,
    rescued_at REAL,
    crossed_at REAL,
    copied_at REAL,
    waiting INTEGER NOT NULL DEFAULT 0,
    lasting INTEGER NOT NULL DEFAULT 0,
    revision INTEGER,
    checked INTEGER NOT NULL DEFAULT 0,
    left_out TEXT,
    assessed_at REAL,
    excerpt_size INTEGER NOT NULL DEFAULT 0,
    UNIQUE (account, key)
);
INSERT INTO ledger (id, account, key, arrived, sender, authenticity, steps, marks, folder,
    uidvalidity, uid, excerpt_size, revision, checked)
SELECT id, account, key, arrived, sender, authenticity, '[]', '', folder, uidvalidity, uid,
    excerpt_size, 1, label IS NOT NULL FROM old_ledger;

ALTER TABLE excerpts RENAME TO old_excerpts;
CREATE TABLE excerpts (
    message INTEGER NOT NULL UNIQUE REFERENCES ledger ON DELETE CASCADE,
    data BLOB NOT NULL
);

CREATE TABLE arrivals (
    account INTEGER NOT NULL,
    key BLOB NOT NULL,
    folder TEXT NOT NULL,
    uidvalidity INTEGER NOT NULL,
    uid INTEGER NOT NULL,
    not_junk_keyword INTEGER NOT NULL,
    has_kept_copy INTEGER NOT NULL,
    PRIMARY KEY (account, folder, uidvalidity, uid)
) WITHOUT ROWID;
INSERT INTO arrivals SELECT account, key, folder, uidvalidity, uid, 0, 0
FROM moves WHERE target IS NULL;
CREATE TABLE intents (
    account INTEGER NOT NULL,
    key BLOB NOT NULL,
    folder TEXT NOT NULL,
    uidvalidity INTEGER NOT NULL,
    uid INTEGER NOT NULL,
    target TEXT NOT NULL,
    action TEXT NOT NULL,
    reason TEXT NOT NULL,
    score REAL,
    resumed INTEGER NOT NULL,
    copy_folder TEXT,
    copy_uidvalidity INTEGER,
    copy_uid INTEGER,
    marked_read INTEGER NOT NULL,
    PRIMARY KEY (account, folder, uidvalidity, uid)
) WITHOUT ROWID;
INSERT INTO intents SELECT account, key, folder, uidvalidity, uid,
    coalesce((SELECT min(folder) FROM cursors WHERE account = moves.account AND role = target
        GROUP BY role HAVING count(*) = 1), ''),
    iif(target = 'junk', 'moved', 'undone'), reason, score, 1,
    twin_folder, twin_uidvalidity, twin_uid, 0
FROM moves WHERE target IS NOT NULL;
DROP TABLE moves;

DROP TABLE downloads;
CREATE TABLE downloads (
    account INTEGER NOT NULL,
    folder TEXT NOT NULL,
    uidvalidity INTEGER NOT NULL,
    uid INTEGER NOT NULL,
    key BLOB NOT NULL,
    excerpt BLOB NOT NULL,
    details TEXT NOT NULL,
    UNIQUE (account, folder, uidvalidity, uid)
);

ALTER TABLE correspondents ADD site TEXT NOT NULL DEFAULT '';
CREATE INDEX sites ON correspondents (account, site);
CREATE TABLE contacts (
    account INTEGER NOT NULL,
    address TEXT NOT NULL,
    added REAL NOT NULL,
    PRIMARY KEY (account, address)
) WITHOUT ROWID;
CREATE TABLE letters (
    account INTEGER NOT NULL,
    digest BLOB NOT NULL,
    written REAL NOT NULL,
    PRIMARY KEY (account, digest)
) WITHOUT ROWID;

ALTER TABLE log ADD folder TEXT NOT NULL DEFAULT '';
CREATE INDEX recent ON log (account, time);

DROP TABLE models;
CREATE TABLE models (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL,
    kind TEXT NOT NULL,
    recipe TEXT NOT NULL,
    revision INTEGER NOT NULL,
    built_at REAL NOT NULL,
    rebuild_at REAL,
    held_back TEXT,
    UNIQUE (account, kind)
);
CREATE TABLE snapshots (
    model INTEGER PRIMARY KEY REFERENCES models ON DELETE CASCADE,
    data BLOB NOT NULL
)
"""
_LAST = """
DROP TABLE old_excerpts;
DROP TABLE old_ledger;
CREATE INDEX examples ON ledger (account, label, left_out, excerpt_size) WHERE excerpt_size > 0;
CREATE INDEX lessons ON ledger (account, revision) WHERE revision IS NOT NULL;
CREATE INDEX unchecked ON ledger (account) WHERE label IS NOT NULL AND NOT checked;
CREATE INDEX waiting ON ledger (account, folder, arrived)
    WHERE waiting AND (label IS NULL OR left_out = 'doubted');
CREATE INDEX senders ON ledger (account, sender)
    WHERE sender != '' AND (label IS NOT NULL OR rescued_at IS NOT NULL);
CREATE INDEX verdicts ON ledger (account, labelled_at, label, sender, basis)
    WHERE basis = 'verdict';
CREATE INDEX locations ON ledger (account, folder, uidvalidity, uid);
CREATE INDEX crossings ON ledger (account, crossed_at) WHERE crossed_at IS NOT NULL;
CREATE INDEX copies ON ledger (account, copied_at) WHERE copied_at IS NOT NULL
"""
_CROWD = 10  # senders


def migrate(connection: sqlite3.Connection) -> None:
    run_script(connection, _TABLES)
    _carry_excerpts_over(connection)
    cursor = connection.execute("SELECT * FROM old_ledger")
    cursor.row_factory = sqlite3.Row
    rows = cursor.fetchall()
    senders = defaultdict(set)
    for row in rows:
        if row["rescued"]:
            senders[_crowd_of(row)].add(row["sender"] or row["key"])
    connection.executemany(
        "UPDATE ledger SET (steps, marks, imported, forgotten_at) = (?, ?, ?, ?) WHERE id = ?",
        [(*_facts(row, len(senders[_crowd_of(row)]) >= _CROWD), row["id"]) for row in rows],
    )
    addresses = connection.execute("SELECT account, address FROM correspondents").fetchall()
    connection.executemany(
        "UPDATE correspondents SET site = ? WHERE account = ? AND address = ?",
        [(site(address.rpartition("@")[2]), account, address) for account, address in addresses],
    )
    run_script(connection, _LAST)


def _carry_excerpts_over(connection: sqlite3.Connection) -> None:
    for number, data in connection.execute("SELECT message, data FROM old_excerpts"):
        try:
            excerpt = scrubbed(from_format_1(data)).to_excerpt()
        except (zlib.error, TypeError, ValueError):
            excerpt = b""  # it was damaged already
        else:
            connection.execute("INSERT INTO excerpts VALUES (?, ?)", (number, excerpt))
        connection.execute(
            "UPDATE ledger SET excerpt_size = ? WHERE id = ?", (len(excerpt), number)
        )


def _crowd_of(row: Any) -> tuple[object, ...]:
    """Mail is tidied into a kept folder at any pace, but lands in INBOX by one slip."""
    at_once = row["place"] == "inbox" and row["bar"] != "all"
    return row["account"], row["folder"], row["bar"], row["labelled_at"] if at_once else None


def _facts(row: Any, in_crowd: bool) -> tuple[str, str, str | None, float | None]:
    """The shortest history that leads to the row's place and label."""
    place, label, basis = row["place"], row["label"], row["basis"]
    when = row["labelled_at"] or row["arrived"]
    outside = "kept" if place == "kept" else "inbox"
    found_in_junk = (label, basis) == ("spam", "weak") or (
        place == "junk" and not row["moved"] and basis != "verdict"
    )
    in_bulk = row["bar"] == "all"
    steps: list[list[object]] = []
    marks = {"read"} if row["awaits"] in ("more", "check read") else set()

    def step(to: str, by: str, *, slip: bool = False) -> None:
        steps.append([to, by, when, "", slip, False])

    if found_in_junk or (row["rescued"] and not row["moved"] and not (in_bulk and not label)):
        step("junk", "nobody")
        marks |= set() if label else {"protected-sender"}
    elif place != "nowhere":
        step("both" if place == "both" and not row["moved"] and not label else outside, "nobody")
    if row["moved"]:
        step("junk", "imapsort")
    if (label, basis) == ("spam", "verdict"):
        step("junk", "user")
    if in_bulk and row["rescued"] and not label and not row["moved"]:
        # Good mail that was dropped into Junk and taken back. Its flags are read again.
        step("junk", "user", slip=True)
        step(outside, "user")
    elif row["rescued"] and (place != "junk" or label == "ham") and (in_bulk or label != "spam"):
        step(outside, "user", slip=in_bulk and in_crowd)
        marks |= {"unexamined-rescue"} if in_crowd and not in_bulk else set()
    if steps and steps[-1][0] != place:
        step(place, "nobody")
    if steps:
        steps[-1][3] = row["folder"] or ""
    if (label, basis) == ("ham", "weak"):
        marks.add("read")
    forgotten_at = when - (basis == "verdict") if row["bar"] == "weak" else None
    imported = label if basis == "imported" else None
    return json.dumps(steps), " ".join(sorted(marks)), imported, forgotten_at
