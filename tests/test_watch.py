import concurrent.futures
import contextlib
import queue
import re
import sqlite3
import subprocess
import threading

import pytest

from imapsort import watcher
from imapsort.config import reader
from imapsort.errors import LoginRefusedError, NetworkError
from imapsort.learn.model import Model
from tests.support.mail import ham, many, spam
from tests.support.mailbox import Mailbox
from tests.support.proxy import offering, refusing
from tests.support.sorter import eventually

NEVER = 1500  # seconds between timer passes, so that only IDLE can wake one


@pytest.fixture
def watching(sorter, proxy, monkeypatch):
    """Runs a watcher until it is idling on both folders. Yields the failures it reports."""
    monkeypatch.setattr(watcher, "SECOND_LOOK", NEVER)

    @contextlib.contextmanager
    def watch(idles=2, **settings):
        sorter.configure(**{"check_every": NEVER} | settings)
        proxy.commands.clear()
        stop, failures = watcher.Stop(), queue.Queue()
        running = watcher.Watcher(
            lambda: reader.load(sorter.config).accounts[0],
            stop,
            lambda _: None,
            lambda *why: failures.put(why),
        )
        threads = set(threading.enumerate())
        threading.Thread(target=running.watch).start()
        try:
            eventually(lambda: len(proxy.sent("IDLE")) >= idles)
            yield failures
        finally:
            stop.set()
            eventually(lambda: set(threading.enumerate()) <= threads)  # a rebuild's too

    return watch


def is_moved(mailbox, raw):
    eventually(lambda: mailbox.folders_of(raw) == ["Junk"])
    return True


def keep_quiet(command, response):
    return "" if command == "IDLE" and response.startswith("*") else response


def test_a_drag_into_junk_is_seen_at_once(mailbox, sorter, watching):
    with watching():
        offer = mailbox.deliver(spam(), "Junk")
        eventually(lambda: sorter.label(offer))

    assert sorter.label(offer) == "guessed spam"


def test_the_timer_covers_the_other_folders(mailbox, sorter, watching):
    with watching(check_every=1):
        letter = mailbox.deliver(ham(), "Archive", ["\\Flagged"])
        eventually(lambda: sorter.label(letter))

    assert sorter.label(letter) == "guessed ham"


@pytest.mark.parametrize("moment", [".*BODY", "IDLE"])
def test_mail_that_comes_during_a_pass_or_just_before_idle_is_not_missed(
    mailbox, proxy, watching, moment
):
    late, delivered = spam(), threading.Event()

    def deliver(command):
        if re.match(moment, command):
            proxy.behave()
            mailbox.deliver(late)
            delivered.set()

    with watching(), contextlib.closing(Mailbox(mailbox.server, user=mailbox.user)) as other:
        proxy.on_command = deliver
        other.deliver(ham())
        assert delivered.wait(30)
        assert is_moved(mailbox, late)


def test_microsofts_exists_before_the_go_ahead_wakes_a_pass(proxy, watching):
    def early(command, response):
        if response.startswith("+") and len(proxy.sent("IDLE")) == 2:
            return "* 51 EXISTS\r\n" + response
        return response

    proxy.on_response = early
    with watching(idles=3) as failures:
        assert failures.empty()


@pytest.mark.parametrize("last_words", [b"", b"* BYE Session invalidated - AccessTokenExpired\r\n"])
def test_it_reconnects_and_catches_up(mailbox, proxy, watching, last_words):
    with watching() as failures:
        proxy.hang_up(last_words)
        error, pause = failures.get(timeout=30)
        assert is_moved(mailbox, mailbox.deliver(spam()))

    assert isinstance(error, NetworkError)
    assert pause <= 5


def test_it_notices_a_silent_server_and_backs_off(mailbox, proxy, watching, monkeypatch):
    monkeypatch.setattr(watcher, "FIRST_RETRY", 0.1)
    with watching(check_every=1, timeout=1) as failures:
        while not failures.empty():
            failures.get()  # a busy machine has let it time out already
        proxy.silent = True
        first, second = failures.get(timeout=30), failures.get(timeout=30)
        proxy.silent = False
        assert is_moved(mailbox, mailbox.deliver(spam()))

    assert "no answer" in str(first[0])
    assert second[1] == 2 * first[1]


def test_it_does_not_hurry_back_after_a_refused_login(sorter, watching):
    (sorter.folder / "password").write_text("wrong")
    with watching(idles=0) as failures:
        error, pause = failures.get(timeout=30)

    assert isinstance(error, LoginRefusedError)
    assert pause >= 30


@pytest.mark.parametrize("fault", ["not offered", "refused"])
def test_it_polls_without_idle(mailbox, proxy, watching, fault):
    if fault == "refused":
        proxy.on_command = lambda command: "TAG BAD No" if command == "IDLE" else None
    else:
        proxy.on_response = offering(hide=["IDLE"])
    with watching(idles=0, check_every=1) as failures:
        eventually(lambda: len(proxy.sent("LIST")) >= 2)
        assert is_moved(mailbox, mailbox.deliver(spam()))
        assert failures.empty()


def test_an_unreadable_folder_does_not_keep_it_from_idling(mailbox, proxy, watching):
    mailbox.deliver(ham(), "Archive")
    proxy.on_command = refusing('EXAMINE "Archive"', "TAG NO [NOPERM] Not yours")
    with watching():
        assert len(proxy.sent("LIST")) == 2


def test_it_backs_off_when_idle_keeps_being_cut_short(proxy, watching, monkeypatch):
    monkeypatch.setattr(watcher, "FIRST_RETRY", 0.1)
    monkeypatch.setattr(watcher, "STEADY_SECONDS", NEVER)
    proxy.on_command = refusing("IDLE", "+ idling\r\n* BYE Enough")
    with watching() as failures:
        assert [failures.get(timeout=30)[1] for _ in range(3)] == [0.1, 0.2, 0.4]


@pytest.mark.parametrize("proof", ["it sorted mail", "it lasted"])
def test_a_connection_that_worked_ends_the_back_off(mailbox, proxy, watching, monkeypatch, proof):
    monkeypatch.setattr(watcher, "FIRST_RETRY", 0.1)
    monkeypatch.setattr(watcher, "STEADY_SECONDS", 0 if proof == "it lasted" else NEVER)
    proxy.on_response = keep_quiet  # so that the next connection is the one to find the mail
    pauses = []
    with watching() as failures:
        for _ in range(3):
            if proof == "it sorted mail":
                mailbox.deliver(spam())
            proxy.commands.clear()
            proxy.hang_up()
            pauses.append(failures.get(timeout=30)[1])
            eventually(lambda: len(proxy.sent("IDLE")) >= 2)

    assert pauses == [0.1, 0.1, 0.1]


@pytest.mark.parametrize("answer", ["TAG NO [LIMIT] Busy", "TAG NO One session at a time"])
def test_one_connection_is_enough(mailbox, proxy, watching, answer):
    def only_one(command):
        second = command.startswith("LOGIN") and len(proxy.sent("LOGIN")) > 1
        return answer if second else None

    proxy.on_command = only_one
    with watching(idles=1) as failures:
        assert is_moved(mailbox, mailbox.deliver(spam()))
        assert failures.empty()


def test_a_refused_second_connection_is_tried_again(proxy, watching):
    def busy_once(command):
        second = command.startswith("LOGIN") and len(proxy.sent("LOGIN")) == 2
        return "TAG NO [LIMIT] Busy" if second else None

    proxy.on_command = busy_once
    with watching(idles=1, check_every=1) as failures:
        eventually(lambda: len(proxy.sent("LOGIN")) == 3)
        assert failures.empty()


@pytest.mark.parametrize("server", ["uidplus"], indirect=True)
def test_run_and_watch_may_overlap(mailbox, sorter, watching):
    with watching(), concurrent.futures.ThreadPoolExecutor() as pool:
        runs = [pool.submit(subprocess.run, sorter.command("run")) for _ in range(3)]
        mailbox.deliver_all(many(spam, 10))
        assert [run.result().returncode for run in runs] == [0, 0, 0]
        eventually(lambda: len(mailbox.contents("INBOX")) == 50)

    assert len(mailbox.contents("Junk")) == 30
    assert sorter.examples() == {"ham": 50, "spam": 20}


def test_a_move_from_junk_to_a_kept_folder_is_seen_at_once(mailbox, sorter, watching):
    offer = mailbox.deliver(spam(), "Junk")
    with watching():
        mailbox.drag(offer, to="Archive")

        eventually(lambda: sorter.label(offer) == "verdict ham")


def test_it_follows_the_config_and_keeps_the_old_one_if_the_new_is_wrong(mailbox, sorter):
    with sorter.started("watch"):
        eventually(lambda: "watching" in sorter.output())
        sorter.ok("block", "ads.example")
        assert is_moved(mailbox, mailbox.deliver(ham(sender="a@ads.example")))

        sorter.config.write_text("accounts: [")
        eventually(lambda: "former config stays in use" in sorter.output())
        assert is_moved(mailbox, mailbox.deliver(ham(sender="b@ads.example")))


def test_a_block_in_mid_pass_counts_for_the_mail_that_follows_it(mailbox, sorter, proxy, watching):
    unwanted = ham(sender="a@ads.example")

    def block(command):
        if command.startswith("LIST"):
            proxy.behave()
            sorter.configure(block="ads.example")
            mailbox.deliver(unwanted)

    proxy.on_command = block
    with watching() as failures:
        assert mailbox.folder_of(unwanted) == "Junk"
        assert failures.empty()


def test_a_rebuild_is_not_in_the_way_of_a_new_message(mailbox, sorter, watching, monkeypatch):
    started, may_finish, build = threading.Event(), threading.Event(), Model.build

    def slow_build(*given):
        started.set()
        may_finish.wait(60)
        return build(*given)

    monkeypatch.setattr(Model, "build", slow_build)
    with sorter.state() as state:
        state.models.rebuild_by(1)
    with watching():
        assert started.wait(30)
        assert is_moved(mailbox, mailbox.deliver(spam()))
        may_finish.set()


def test_mail_that_a_server_keeps_quiet_about_is_found_soon(mailbox, proxy, watching, monkeypatch):
    """Some, like pymap, tell only of what happens after IDLE has begun."""
    monkeypatch.setattr(watcher, "SECOND_LOOK", 0.2)
    late = spam()

    def deliver(command):
        if command == "IDLE" and len(proxy.sent("IDLE")) == 2:
            mailbox.deliver(late)

    proxy.on_command, proxy.on_response = deliver, keep_quiet
    with watching(idles=3):
        assert mailbox.folder_of(late) == "Junk"


def test_it_lets_go_of_the_last_account_when_that_is_removed(mailbox, sorter):
    with sorter.started("watch"):
        eventually(lambda: "watching" in sorter.output())
        config = sorter.config.read_text()
        sorter.ok("remove", "home", "--yes")
        eventually(lambda: "home: It has left the config" in sorter.output())
        with contextlib.closing(sqlite3.connect(sorter.database)) as database:
            assert database.execute("SELECT count(*) FROM excerpts").fetchone() == (0,)

        sorter.config.write_text(config)
        eventually(lambda: sorter.output().count("watching") == 2)
        assert is_moved(mailbox, mailbox.deliver(spam()))
