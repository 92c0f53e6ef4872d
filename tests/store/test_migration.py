"""A migration runs whole or not at all, and drops what should never have been kept."""

import contextlib
import json
import signal
import sqlite3
import subprocess
import sys
import zlib

import pytest

from imapsort.mail.message import _USUAL
from imapsort.store import database, schema
from imapsort.store.memos import Memos
from imapsort.store.migrations import version2
from tests.support import released, released_0_2

DIE_IN_MIGRATION = """
import os, pathlib, sys
from imapsort.store import database, ledger

ledger.relabel = lambda _: os.kill(os.getpid(), 9)
with database.connect(pathlib.Path(sys.argv[1]), scratch=False):
    pass
"""


@pytest.fixture
def old_file(tmp_path):
    released.put_state_file(tmp_path / "state")
    return tmp_path / "state"


def migrate(path):
    with database.connect(path, scratch=False) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def excerpts(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return [data for (data,) in connection.execute("SELECT data FROM excerpts")]


def test_a_failure_leaves_the_file_as_it_was(old_file, monkeypatch):
    before = old_file.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(version2, "_LAST", f"{version2._LAST}; SELECT * FROM nothing")
        with pytest.raises(database.StateError, match="leave the file as it is"):
            migrate(old_file)

    assert old_file.read_bytes() == before
    assert migrate(old_file) == schema.FORMAT_VERSION


def test_so_does_a_kill(old_file):
    before = old_file.read_bytes()

    done = subprocess.run([sys.executable, "-c", DIE_IN_MIGRATION, old_file])

    assert (done.returncode, old_file.read_bytes()) == (-signal.SIGKILL, before)
    assert migrate(old_file) == schema.FORMAT_VERSION


def test_a_token_in_a_link_is_gone_from_the_file(old_file):
    def with_token():
        return [
            each
            for each in excerpts(old_file)
            if released.TOKEN.encode() in zlib.decompressobj(zdict=_USUAL).decompress(each)
        ]

    (private,), held = with_token(), len(excerpts(old_file))

    migrate(old_file)

    assert (with_token(), len(excerpts(old_file))) == ([], held)
    assert private not in old_file.read_bytes()


def test_memos_are_carried_over_and_no_account_id_is_used_twice(tmp_path):
    path = tmp_path / "state"
    released_0_2.put_state_file(path)
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        old = json.loads(connection.execute("SELECT memo FROM accounts WHERE id = 1").fetchone()[0])
        connection.execute("UPDATE sqlite_sequence SET seq = 9 WHERE name = 'accounts'")

    with database.connect(path, scratch=False) as connection:
        memos = Memos(connection, 1)
        carried = {name: memo.get() for name, memo in vars(memos).items()}
        added = connection.execute("INSERT INTO accounts (name, mailbox) VALUES ('', '')")

    assert list(carried["clocks"]) == old["clocks"] != []
    assert carried["folders"].filing == old["filing"] != {}
    assert carried["digests"].made_at == old["digest_at"] > 0
    assert added.lastrowid == 10


def test_a_cut_move_names_a_folder_even_where_several_were_junk(old_file):
    with contextlib.closing(sqlite3.connect(old_file)) as connection, connection:
        connection.execute("UPDATE cursors SET role = 'junk' WHERE role = 'sent'")

    with database.connect(old_file, scratch=False) as connection:
        assert connection.execute("SELECT target FROM intents").fetchall() == [("Junk",)]
