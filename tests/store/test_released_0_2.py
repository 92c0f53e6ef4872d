"""A state file that release 0.2.0 wrote, with every feature in use, opens whole."""

import contextlib
import sqlite3

import pytest

from tests.engine.every_move import is_digest, news
from tests.store.test_released import LOG_FIELDS
from tests.support import mail, released, released_0_2, servers
from tests.support.mailbox import SEEN, message_id
from tests.support.released import subject_of
from tests.support.released_0_2 import CONTACT, CORRESPONDENT, mailing, message, saved


@pytest.fixture
def sorter(start, tmp_path):
    server = start(servers.dovecot, released.WITHOUT_MOVE)
    with released_0_2.accounts(server, tmp_path / "old") as old:
        yield old


def rows_about(name, log):
    return [row for row in log if row["subject"] == subject_of(message(name))]


def old_id(name):
    return rows_about(name, saved()["log"])[0]["id"]


def old_fields(log):
    return [[row[field] for field in (*LOG_FIELDS, "folder")] for row in log]


def examples(sorter):
    return {each["account"]: each["examples"] for each in sorter.json("status")}


def assert_labels_are_as_they_were(sorter):
    for name, labelled in saved()["labels"].items():
        if name not in ("slipped", "shadowed"):  # the club's
            label, basis = labelled or ("", "")
            expected = f"{'guessed' if basis == 'guess' else basis} {label}" if label else None
            assert (name, sorter.label(message(name))) == (name, expected)


def test_the_log_labels_and_examples_are_whole(sorter):
    assert old_fields(sorter.json("log")) == old_fields(saved()["log"])
    expected = saved()["examples"]
    # 0.2.0 did not count the read issues of an ended mailing.
    assert examples(sorter) == expected | {"home": {"ham": 98, "spam": expected["home"]["spam"]}}
    assert_labels_are_as_they_were(sorter)

    sorter.run()
    sorter.ok("retrain", "--rescan")

    assert old_fields(sorter.json("log"))[: len(saved()["log"])] == old_fields(saved()["log"])
    assert_labels_are_as_they_were(sorter)
    assert examples(sorter)["club"]["spam"] == 0, "its slip became verdicts"


def test_the_cut_move_is_finished_and_nothing_else_is_touched(sorter):
    def everything():
        home = sorter.mailbox.snapshot(with_deleted=True)
        return [each for each in home if each[0] != message_id(cut)], sorter.club.snapshot()

    cut = message("cut_move")
    before = everything()

    sorter.run()

    assert everything() == before
    assert [each[1:] for each in sorter.mailbox.snapshot() if each[0] == message_id(cut)] == [
        ("Junk", [SEEN])
    ]
    assert [row["action"] for row in rows_about("cut_move", sorter.json("log"))] == ["moved"]
    assert [each["healthy"] for each in sorter.json("status")] == [True, True]


def test_the_first_pass_sorts_by_all_that_was_learned(sorter):
    home, passed = sorter.mailbox, mail.authentication("pass")
    protected = [CONTACT, CORRESPONDENT, "offers@seeds.example", "deals@outlet.example"]
    tidied = message("tidied_0").partition(b"From: ")[2].split()[0].decode()
    expected = {
        mail.spam(): "Junk",
        mail.spam(sender=tidied): "Junk",
        mailing(): "Junk",
        news(): "News",
        mail.ham(): "INBOX",
        **{mail.spam(sender=sender, on_top=passed): "INBOX" for sender in protected},
    }
    home.deliver_all(list(expected))
    shadowed = sorter.club.deliver(mail.spam())

    _, club = sorter.json("run")

    assert [home.folder_of(raw) for raw in expected] == list(expected.values())
    assert [row["subject"] for row in club["shadowed"]] == [subject_of(shadowed)]
    assert sorter.club.folder_of(shadowed) == "INBOX"


def test_mail_is_known_again_when_the_user_moves_it(sorter):
    home = sorter.mailbox
    drags = {
        "moved": ("INBOX", "verdict ham"),
        "set_aside": ("Junk", "verdict spam"),
        "waiting": ("Junk", "verdict spam"),
        "filed": ("INBOX", None),
    }
    for name, (folder, _) in drags.items():
        home.drag(message(name), folder)

    sorter.run()
    sorter.ok("undo", old_id("moved_too"))
    sorter.run()

    for name, expected in (drags | {"moved_too": ("INBOX", "verdict ham")}).items():
        assert (home.folder_of(message(name)), sorter.label(message(name))) == expected


def test_what_came_back_stays_and_the_old_digest_is_no_mail(sorter):
    home = sorter.mailbox
    sorter.configure(block=["seeds.example", "outlet.example", "imapsort.invalid"])

    sorter.run()
    sorter.ok("sweep", "--all", "--apply", "--account", "home")

    assert [home.folder_of(message(name)) for name in ("rescued", "undone")] == ["INBOX"] * 2
    assert [folder for name, folder, _ in home.snapshot() if is_digest(name)] == ["INBOX"]


@pytest.mark.parametrize(
    ("change", "folder"),
    [
        ("", "Trash"),
        # No pass had seen it yet.
        (
            """UPDATE cursors SET status = NULL,
                next_uid = (SELECT uid FROM ledger WHERE marks LIKE '%not-mail%')
                WHERE account = 1 AND role = 'inbox';
            DELETE FROM ledger WHERE marks LIKE '%not-mail%';
            UPDATE accounts SET memo = json_set(memo, '$.digest_id', 'ID') WHERE id = 1""",
            "Trash",
        ),
        # It was there before the first pass, and so may be an imitation.
        (
            """UPDATE ledger SET steps = '[["inbox","nobody",1,"INBOX"]]'
            WHERE marks LIKE '%not-mail%'""",
            "INBOX",
        ),
    ],
    ids=["seen", "unseen", "perhaps an imitation"],
)
def test_the_next_digest_moves_the_old_one_to_trash(sorter, change, folder):
    (old,) = [name for name, _, _ in sorter.mailbox.snapshot() if is_digest(name)]
    with contextlib.closing(sqlite3.connect(sorter.database)) as connection:
        connection.executescript(change.replace("'ID'", f"'{old.decode().strip('<>')}'"))
    sorter.days_ahead += 8

    sorter.run("--account", "home")

    digests = {name: folder for name, folder, _ in sorter.mailbox.snapshot() if is_digest(name)}
    assert (digests.pop(old), list(digests.values())) == (folder, ["INBOX"])
