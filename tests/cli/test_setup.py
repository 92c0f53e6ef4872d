import os
import pty
import select
import subprocess
import sys

import pytest

from imapsort.cli import login, prompts, service, setup
from imapsort.config import providers, reader
from imapsort.errors import ImapsortError
from tests.support import servers
from tests.support.mail import ham, many, spam
from tests.support.mailbox import SEEN, Mailbox
from tests.support.sorter import imapsort


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAPSORT_CONFIG", str(tmp_path / "new/config.yaml"))
    return tmp_path / "new/config.yaml"


def flags(mailbox):
    server = mailbox.server
    return [
        "--host",
        servers.HOST,
        "--port",
        server.port,
        "--ca-file",
        server.ca_file,
        "--username",
        mailbox.user,
    ]


def test_setup_without_a_terminal_gives_a_trained_account(mailbox, config):
    mailbox.fill()
    mailbox.deliver_all(many(ham, 5), flags=[SEEN])

    outcome = imapsort("setup", "me@home.example", *flags(mailbox), stdin="pw\n")

    assert outcome.code == 0, outcome.err
    for words in (
        "only you can read",
        "Junk",
        "20 spam and 55 good",
        "junked  0 of 28",
        "imapsort service",
    ):
        assert words in outcome.out
    assert "password" not in config.read_text()
    offer = mailbox.deliver(spam())
    assert imapsort("run").code == 0
    assert mailbox.folder_of(offer) == "Junk"


@pytest.mark.parametrize(
    ("extra", "password", "code"),
    [([], "wrong", 1), (["--junk", "Nowhere"], "pw", 1), (["--port", "x"], "pw", 2), ([], "", 2)],
)
def test_a_failed_setup_leaves_nothing(mailbox, config, tmp_path, extra, password, code):
    outcome = imapsort("setup", "me@home.example", *flags(mailbox), *extra, stdin=password)

    assert outcome.code == code
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_setup_adds_to_a_config_once(server, mailbox, untrained):
    before = "# my notes\n" + untrained.config.read_text()
    untrained.config.write_text(before)
    words = [
        "setup",
        *flags(mailbox),
        "--username",
        "me@home.example",
        "--password-command",
        "echo pw",
    ]

    untrained.ok(*words)
    after = untrained.config.read_text()

    assert [account.name for account in reader.load(untrained.config).accounts] == ["home", "home2"]
    assert set(before.splitlines()) <= set(after.splitlines())
    assert "already set up" in untrained(*words).err
    assert untrained.config.read_text() == after


@pytest.fixture
def quick_setup(mailbox, config, managers, monkeypatch):
    """Without the first pass. Gives the account; answers are typed on a terminal."""
    monkeypatch.setattr(setup, "learn_and_show", lambda _: None)
    monkeypatch.setattr(service, "usual_kind", lambda: "cron")

    def run(*words, answers=None):
        if answers is not None:
            monkeypatch.setattr(prompts, "can_ask", lambda: True)
            monkeypatch.setattr("builtins.input", lambda _: answers.pop(0))
        outcome = imapsort("setup", *flags(mailbox), "--password-stdin", *words, stdin="pw\n")
        assert (outcome.code, answers or []) == (0, []), outcome.err
        return reader.load(config).accounts[-1]

    return run


def features(account):
    return account.folders.unsure, account.digest_every, account.shadow


def test_without_a_terminal_nothing_is_switched_on_unasked(quick_setup, managers):
    assert features(quick_setup()) == (None, None, False)
    assert not (managers / "calls").exists()


def test_flags_switch_things_on(quick_setup, managers, config):
    account = quick_setup(
        "--unsure=Maybe",
        "--digest=weekly",
        "--shadow",
        "--share=us",
        "--service",
        "--mailings=Bulk",
        "--rescue",
        "--digest-at=17:30",
    )

    assert (*features(account), account.share) == ("Maybe", 7 * 86400, True, "us")
    assert (account.folders.mailings, account.rescue, account.digest_at) == ("Bulk", True, 63000)
    assert f"run --config {config}" in (managers / "table").read_text()


def test_pressing_enter_takes_what_is_recommended(quick_setup, managers):
    assert features(quick_setup(answers=[""] * 6)) == ("Unsure", 86400, False)
    assert not (managers / "calls").exists()


def test_answers_switch_things_on(quick_setup, managers):
    account = quick_setup(answers=["n", "y", "y", "what?", "W", "y", "yes"])

    assert features(account) == (None, 7 * 86400, True)
    assert (account.rescue, account.folders.mailings) == (True, "Mailings")
    assert (managers / "table").exists()


def test_what_is_settled_is_not_asked(quick_setup, config):
    config.parent.mkdir()
    config.write_text("unsure: Maybe\ndigest: daily\nmode: shadow\nmailings: Bulk\nrescue: true\n")

    account = quick_setup("--digest=off", "--no-shadow", "--no-rescue", "--no-service", answers=[])

    assert features(account) == ("Maybe", None, False)
    assert (account.rescue, account.folders.mailings) == (False, "Bulk")


def test_setup_works_after_the_last_account_was_removed(quick_setup, config):
    first = quick_setup()
    text = config.read_text()

    assert imapsort("remove", first.name, "--yes").code == 0

    assert "run `imapsort setup`" in imapsort("run").err
    assert (quick_setup(), config.read_text()) == (first, text)


@pytest.mark.parametrize("name", providers.PROVIDERS)
def test_each_preset_makes_a_valid_account(config, monkeypatch, name):
    provider, drafted = providers.PROVIDERS[name], []

    def stop_before_the_network(account, _):
        drafted.append(account)
        raise ImapsortError

    monkeypatch.setattr(login, "obtain_and_test", stop_before_the_network)
    needed = [] if provider.takes_password else ["--client-id", "mine"]
    words = (
        [f"me@{provider.domains[0]}"] if provider.domains else ["me@a.example", "--provider", name]
    )

    outcome = imapsort("setup", *words, "--ca-file", "cert.pem", *needed)

    (account,) = drafted
    assert (account.host, account.port, account.security) == (
        provider.host,
        provider.port,
        provider.security,
    )
    assert bool(account.oauth) != provider.takes_password
    assert provider.advice in outcome.out


def test_an_unknown_provider_needs_a_host_without_a_terminal(config):
    outcome = imapsort("setup", "me@home.example")

    assert outcome.code == 2
    assert "pass --host" in outcome.err


def test_setup_on_a_terminal_asks_for_what_it_needs(start, config):
    mailbox = Mailbox(start(servers.dovecot, special_use=False), ["Rubbish"])
    mailbox.close()
    dialogue = [
        ("address", "me@home.example"),
        ("IMAP server", servers.HOST),
        ("Port", mailbox.server.port),
        ("Username", mailbox.user),
        ("Password for", "mistyped"),
        ("Password for", "pw"),
        ("spam go to", "Rubbish"),
        ("Set them aside", "no"),
        ("Rescue such mail", "no"),
        ("Move new mailings", "no"),
        ("Get a digest", "no"),
        ("Start in shadow", ""),
        ("in the background", "no"),
        ("any mail client", ""),
    ]
    terminal, attached = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "imapsort", "setup", "--ca-file", mailbox.server.ca_file],
        stdin=attached,
        stdout=attached,
        stderr=attached,
        start_new_session=True,
        env=os.environ | {"NO_COLOR": "1"},
    )
    shown = b""  # a read may end within a character of a progress bar
    for question, answer in dialogue:
        since = len(shown)
        while question.encode() not in shown[since:]:
            assert select.select([terminal], [], [], 30)[0], shown
            shown += os.read(terminal, 4096)
        os.write(terminal, f"{answer}\n".encode())

    assert process.wait(30) == 0
    assert reader.load(config).accounts[0].folders.junk == "Rubbish"
    assert b"nothing new to learn from" in shown
    assert b"mistyped" not in shown
    assert b"\x1b[1m" not in shown
