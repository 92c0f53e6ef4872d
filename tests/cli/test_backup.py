import contextlib
import sqlite3
import stat

import pytest

from tests.support import released_0_2
from tests.support.sorter import imapsort


@pytest.fixture
def back_up(tmp_path):
    """Of a state file in the format of 0.2.0."""
    (tmp_path / "config.yaml").write_text(
        "database: state\naccounts: [{name: a, host: a.example, username: a}]"
    )
    released_0_2.put_state_file(tmp_path / "state")
    return lambda name, *more: imapsort(
        "--config", tmp_path / "config.yaml", "backup", tmp_path / name, *more
    )


def asked(path, sql):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def test_a_backup_is_private_unmigrated_and_of_what_was_committed(tmp_path, back_up):
    with contextlib.closing(sqlite3.connect(tmp_path / "state", isolation_level=None)) as busy:
        busy.executescript("UPDATE log SET subject = 'committed'; BEGIN; DELETE FROM log")
        assert back_up("copy").code == 0

    assert asked(tmp_path / "copy", "SELECT DISTINCT subject FROM log") == [("committed",)]
    assert stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600
    for name in ("state", "copy"):
        assert asked(tmp_path / name, "PRAGMA user_version") == [(2,)]


def test_only_force_replaces_an_earlier_backup(back_up):
    assert [back_up("copy", *more).code for more in ([], [], ["--force"])] == [0, 2, 0]


@pytest.mark.parametrize("name", ["state", "state-wal", "link", "config.yaml", ".", "no/folder"])
def test_not_even_force_replaces_anything_else(tmp_path, back_up, name):
    (tmp_path / "link").symlink_to("state")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}

    assert back_up(name, "--force").code == 2
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_damaged_state_file_replaces_no_sound_backup(tmp_path, back_up):
    back_up("copy")
    sound = (tmp_path / "copy").read_bytes()
    (tmp_path / "state").write_bytes(sound[: len(sound) // 2].ljust(len(sound), b"?"))

    outcome = back_up("copy", "--force")

    assert (outcome.code, "is damaged" in outcome.err) == (1, True)
    assert (tmp_path / "copy").read_bytes() == sound
