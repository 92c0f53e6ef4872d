"""The state file in trouble: a clear error, the file as it was, no mail moved, a way back."""

import contextlib
import functools
import os
import sqlite3
import stat
import subprocess
import sys

import pytest

from imapsort.learn import classifiers
from imapsort.store import schema
from tests.support.mail import ham, many, spam
from tests.support.mailbox import SEEN


def edit(sorter, script):
    with contextlib.closing(sqlite3.connect(sorter.database)) as connection:
        connection.executescript(script)


def is_refused(sorter, words):
    offer, before = sorter.mailbox.deliver(spam()), sorter.database.read_bytes()
    outcome = sorter("run")
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert words in outcome.err
    assert sorter.mailbox.folder_of(offer) == "INBOX"
    return sorter.database.read_bytes() == before


def test_it_is_private_and_versioned(sorter):
    with contextlib.closing(sqlite3.connect(sorter.database)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (schema.FORMAT_VERSION,)
        modes = {stat.S_IMODE(file.stat().st_mode) for file in sorter.folder.glob("state.*")}
    assert modes == {0o600}


def test_commands_that_only_look_create_no_file(mailbox, untrained):
    mailbox.fill()
    for words in ["run", "--dry-run"], ["status"], ["log"], ["doctor"], ["backtest"], ["sweep"]:
        untrained(*words)

    assert not list(untrained.folder.glob("state.*"))


def test_a_newer_format_is_left_alone(sorter):
    edit(sorter, "PRAGMA user_version = 99")

    assert is_refused(sorter, "upgrade imapsort")


def test_another_programs_database_is_left_alone(sorter):
    sorter.database.unlink()
    edit(sorter, "CREATE TABLE notes (text)")

    assert is_refused(sorter, "another program")


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
    ],
    ids=["replaced", "cut short", "overwritten"],
)
def test_a_damaged_file_is_left_alone_and_can_be_moved_away(sorter, harm):
    sorter.database.write_bytes(harm(sorter.database.read_bytes()))
    assert is_refused(sorter, "move it away")

    sorter.database.unlink()
    sorter.run()
    assert sorter.examples() == {"ham": 50, "spam": 20}


@pytest.mark.parametrize("damage", ["substr(data, 1, 5000)", "zeroblob(length(data))", "x''"])
def test_a_damaged_model_moves_nothing_until_it_is_retrained(mailbox, sorter, damage):
    edit(sorter, f"UPDATE snapshots SET data = {damage}")
    offer = mailbox.deliver(spam())

    for command in ("run", "doctor", "run"):
        outcome = sorter(command)
        assert outcome.code == 1
        assert "imapsort retrain" in outcome.err + outcome.out
    assert mailbox.folder_of(offer) == "INBOX"
    assert sorter("status").code == 1

    sorter.ok("retrain")
    sorter.run()
    assert mailbox.folder_of(offer) == "Junk"


def test_retrain_drops_a_damaged_excerpt(sorter):
    edit(sorter, "UPDATE excerpts SET data = x'00' WHERE message = 1")

    assert "dropped 1 damaged excerpt" in sorter.ok("retrain").out


def test_a_full_disk_loses_nothing(mailbox, sorter, monkeypatch):
    class Cramped(sqlite3.Connection):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            self.execute("PRAGMA max_page_count = 1")  # no more than it has

    mailbox.deliver_all(many(ham, 100), flags=[SEEN])
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", functools.partial(sqlite3.connect, factory=Cramped))
        is_refused(sorter, "free some space")  # small notes may still fit into the file

    assert sorter.examples() == {"ham": 50, "spam": 20}
    assert len(sorter.json("run")[0]["moved"]) == 1


def test_a_read_only_folder_is_a_clear_error(mailbox, sorter):
    offer, before = mailbox.deliver(spam()), sorter.database.read_bytes()
    # Root may write anywhere, until it gives up the capability to.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    sorter.folder.chmod(0o500)
    done = subprocess.run([*as_a_user, *sorter.command("run")], capture_output=True, text=True)
    sorter.folder.chmod(0o700)

    assert done.returncode == 1
    assert "make it and its folder writable" in done.stderr
    assert (sorter.database.read_bytes(), mailbox.folder_of(offer)) == (before, "INBOX")


def test_a_change_of_features_rebuilds_the_model_by_itself(mailbox, sorter, monkeypatch):
    edit(sorter, "UPDATE snapshots SET data = x'00'")
    monkeypatch.setattr(classifiers, "RECIPE_VERSION", 1000)
    offer = mailbox.deliver(spam())

    sorter.run()

    assert mailbox.folder_of(offer) == "Junk"


def test_a_pass_with_nothing_new_loads_nothing_heavy(sorter):
    script = (
        "import sys; from imapsort.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, "--config", sorter.config, "run"]
    loaded = set(subprocess.check_output(command, text=True).split())

    assert "imaplib" in loaded
    assert not loaded & {"numpy", "rich", "keyring", "selectolax", "requests", "imapclient"}


def test_a_renamed_account_keeps_its_state(mailbox, sorter):
    offer = mailbox.deliver(spam())
    sorter.run()

    sorter.configure(name="private")
    sorter.run()

    assert (sorter.facts(offer).last_moved_by_us, sorter.label(offer)) == (True, None)
