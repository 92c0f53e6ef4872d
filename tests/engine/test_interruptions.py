"""Stop a pass at every step, resume, and compare with a pass that was never stopped."""

import functools
import itertools
import multiprocessing
import os
import re
import signal
import sqlite3

import pytest

from imapsort.engine.observe import download
from imapsort.engine.trainer import Trainer
from tests.engine.every_move import (
    KEYS,
    close_call,
    from_a_friend,
    from_a_stranger,
    furnish,
    is_digest,
    mailing,
    make_digest_due,
    news,
)
from tests.support import mail
from tests.support.mailbox import DELETED, FLAGGED, SEEN, message_id
from tests.support.prepared import copy_of
from tests.support.proxy import CutError, is_tagged

BRIEF_READS = "CAPABILITY|ID|NAMESPACE|LIST|STATUS|EXAMINE|SELECT|UID SEARCH|.*INTERNALDATE"
MOVES = ("moved", "set aside", "filed", "rescued")

every_way_to_move = pytest.mark.parametrize("server", ["move", "uidplus", "neither"], indirect=True)
without_move = pytest.mark.parametrize("server", ["uidplus", "neither"], indirect=True)


@pytest.fixture
def busy_day(mailbox, untrained, close_calls):
    """An account whose next pass has a bit of everything to do. Tests work on copies of it."""
    junk = mailbox.fill(spams=21)
    furnish(mailbox)
    missed, waiting = mailbox.deliver_all([mail.pitch(), mail.ham()])
    untrained.configure(**KEYS | {"unsure": None, "mailings": None})
    untrained.run()
    untrained.configure(**KEYS)
    make_digest_due(untrained)
    mailbox.drag(junk[0], to="INBOX", folder="Junk")
    mailbox.drag(missed, to="Junk", folder="INBOX")
    mailbox.mark(waiting, SEEN, folder="INBOX")
    mailbox.deliver_all(mail.many(mail.ham, 16), "Archive", [SEEN])
    mailbox.deliver(mail.ham(), flags=[DELETED])
    mailbox.deliver(mail.ham(), flags=[FLAGGED])
    mailbox.deliver_all([mail.spam(), mail.ham(), mail.spam()], flags=["Keyword"])
    mailbox.deliver_all([news(), close_call(), mailing()])
    mailbox.deliver_all([from_a_friend(), from_a_stranger()], "Junk")
    return untrained


def settled(sorter):
    """The server, the log, and what the model has counted, two passes on."""
    sorter.run()
    sorter.run()
    log = sorted((row["action"], row["label"] or "", row["subject"]) for row in sorter.json("log"))
    on_server = sorted(
        (b"digest" if is_digest(identity) else identity, *rest)
        for identity, *rest in sorter.mailbox.snapshot(with_deleted=True)
    )
    return on_server, log, sorter.examples(), _counted(sorter)


def dies_at(step, sorter):
    """Makes a pass in a process that is killed before or after each commit in turn."""
    steps = iter(range(step))

    def take_a_step():
        if next(steps, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    class Doomed(sqlite3.Connection):
        def commit(self):
            take_a_step()
            super().commit()
            take_a_step()

    def run():
        sqlite3.connect = functools.partial(sqlite3.connect, factory=Doomed)
        sorter.run()

    process = multiprocessing.get_context("fork").Process(target=run)  # which imports nothing
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def _counted(sorter):
    with sorter.state() as state:
        trainer = Trainer(state, 0)
        with trainer.at_work():
            return trainer.model().examples


def cut_at(proxy, step, when, only=""):
    steps = itertools.count()

    def before(command):
        if re.match(only, command) and next(steps) == step:
            raise CutError

    def after(command, response):
        if is_tagged(response) and command != "LOGOUT":  # nobody waits for that answer
            before(command)
        return response

    if when == "before":
        proxy.on_command = before
    else:
        proxy.on_response = after


@every_way_to_move
@pytest.mark.parametrize("when", ["before", "after"])
def test_cutting_the_line_at_every_command(busy_day, proxy, tmp_path, when):
    with copy_of(busy_day, tmp_path / "unbroken") as sorter:
        sorter.run()
        commands, expected = list(proxy.commands), settled(sorter)
    actions = [row[0] for row in expected[1]]
    assert [actions.count(each) for each in MOVES] == [2, 2, 2, 1]
    assert [copy[1:] for copy in expected[0] if copy[0] == b"digest"] == [("INBOX", [])]
    assert not proxy.sent("EXPUNGE|CLOSE")

    # A cut after a brief read is the same as one before it, and UIDPLUS changes none of them.
    covered = when == "after" or not proxy.sent("UID (MOVE|EXPUNGE)")
    for step, command in enumerate(commands):
        if covered and re.match(BRIEF_READS, command):
            continue
        with copy_of(busy_day, tmp_path / str(step)) as sorter:
            cut_at(proxy, step, when)
            assert sorter("run").code == (0 if command == "LOGOUT" else 1)
            proxy.behave()
            sorter.configure(port=sorter.mailbox.server.port)
            assert settled(sorter) == expected, command


@every_way_to_move
def test_killing_the_process_around_every_commit(busy_day, tmp_path):
    with copy_of(busy_day, tmp_path / "unbroken") as sorter:
        expected = settled(sorter)
    for step in itertools.count():
        with copy_of(busy_day, tmp_path / str(step)) as sorter:
            if not dies_at(step, sorter):
                break
            assert settled(sorter) == expected, step
    assert step >= 16


@every_way_to_move
@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_the_middle_of_a_move(mailbox, sorter, proxy, signal_number):
    offer = mailbox.deliver(mail.spam())
    with sorter.started("run") as process:

        def strike(command):
            if command.startswith(("UID COPY", "UID MOVE")):
                process.send_signal(signal_number)

        proxy.on_command = strike
        code = process.wait(30)
    proxy.behave()

    if signal_number == signal.SIGTERM:
        assert (code, mailbox.folder_of(offer)) == (0, "Junk")
    sorter.run()
    assert (mailbox.folder_of(offer), sorter.label(offer)) == ("Junk", None)


def interrupt_before(verb, sorter, proxy):
    def cut(command):
        if re.match(verb, command):
            raise CutError

    proxy.on_command = cut
    assert sorter("run").code == 1
    proxy.behave()


@every_way_to_move
def test_mail_read_before_an_interrupted_move_resumes_stays(mailbox, sorter, proxy):
    offer = mailbox.deliver(mail.spam())
    interrupt_before("UID (MOVE|COPY)", sorter, proxy)

    mailbox.mark(offer, SEEN)
    sorter.run()

    assert mailbox.folder_of(offer) == "INBOX"


@without_move
@pytest.mark.parametrize(
    ("act", "folder", "flags"),
    [
        (lambda mailbox, offer: mailbox.delete(offer, "Junk"), "Junk", []),
        (lambda mailbox, offer: mailbox.mark(offer, FLAGGED, "INBOX"), "INBOX", [FLAGGED]),
        (lambda mailbox, offer: mailbox.drag(offer, "INBOX", "Junk"), "INBOX", []),
        (lambda mailbox, offer: mailbox.delete(offer, "INBOX"), "Junk", []),
    ],
    ids=["deletes the copy", "flags the original", "rescues the copy", "deletes the original"],
)
def test_one_copy_is_left_whatever_the_user_does_in_mid_move(
    mailbox, sorter, proxy, act, folder, flags
):
    offer = mailbox.deliver(mail.spam())
    interrupt_before("UID STORE", sorter, proxy)

    act(mailbox, offer)
    sorter.run()
    sorter.run()

    copies = [copy[1:] for copy in mailbox.snapshot() if copy[0] == message_id(offer)]
    assert copies == [(folder, flags)]


@without_move
def test_an_interrupted_undo_is_finished_by_the_next_pass(mailbox, sorter, proxy):
    offer = mailbox.deliver(mail.spam())
    sorter.run()

    def cut(command):
        if command.startswith("UID STORE"):
            raise CutError

    proxy.on_command = cut
    assert sorter("undo", sorter.id_of(offer)).code == 1
    proxy.behave()
    sorter.run()

    assert (mailbox.folder_of(offer), sorter.label(offer)) == ("INBOX", "verdict ham")


@pytest.mark.parametrize("server", ["uidplus"], indirect=True)
def test_cutting_an_undo_of_each_kind_of_move_after_every_write(busy_day, proxy, tmp_path):
    busy_day.run()
    busy_day.run()
    proxy.commands.clear()
    with copy_of(busy_day, tmp_path / "unbroken") as sorter:
        sorter.ok("undo", "1h", "--yes")
        commands = [each for each in proxy.commands if each != "LOGOUT"]  # it rehearses first
        expected = settled(sorter)
    assert [row[0] for row in expected[1]].count("undone") == 5

    for step, command in enumerate(commands):
        if re.match("UID (STORE|COPY|EXPUNGE)", command):
            with copy_of(busy_day, tmp_path / str(step)) as sorter:
                cut_at(proxy, step, "after")
                assert sorter("undo", "1h", "--yes").code == 1
                proxy.behave()
                assert settled(sorter) == expected, command


def test_an_interrupted_first_pass_keeps_what_it_downloaded(mailbox, untrained, proxy, monkeypatch):
    monkeypatch.setattr(download, "BATCH", 10)
    monkeypatch.setattr(download, "SAVE_EVERY", 10)
    mailbox.fill()

    def cut(command):
        if len(proxy.sent(".*BODY")) == 6:
            raise CutError

    proxy.on_command = cut
    assert untrained("run").code == 1
    proxy.behave()
    proxy.commands.clear()
    untrained.run()

    assert len(proxy.sent(".*BODY")) == 2
    assert untrained.examples() == {"ham": 50, "spam": 20}
