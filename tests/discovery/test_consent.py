"""What `setup` does with the server that it found."""

import pytest

from imapsort.cli import login, prompts, setup
from imapsort.config import reader
from imapsort.errors import ImapsortError
from tests.support.internet import autoconfig
from tests.support.servers import HOST
from tests.support.sorter import imapsort

ADDRESS, IMAPS = "me@home.example", ("_imaps._tcp.home.example", "SRV")


@pytest.fixture
def tried(monkeypatch):
    """The hosts that would have been sent a password."""
    hosts = []

    def stop_before_the_network(account, _):
        hosts.append(account.host)
        raise ImapsortError

    monkeypatch.setattr(login, "obtain_and_test", stop_before_the_network)
    return hosts


def answer(monkeypatch, *answers):
    remaining = iter(answers)
    monkeypatch.setattr(prompts, "can_ask", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(remaining))


def test_a_host_within_the_domain_needs_no_consent(internet, tried):
    internet.records[IMAPS] = ["0 1 993 imap.home.example."]

    imapsort("setup", ADDRESS)

    assert tried == ["imap.home.example"]


@pytest.mark.parametrize(
    ("key", "record", "flags"),
    [
        (IMAPS, "0 1 993 myhome.example.", "--host myhome.example --port 993 --security tls"),
        (("home.example", "MX"), "1 smtp.google.com.", "--provider gmail"),
    ],
)
def test_without_a_terminal_an_outside_host_is_refused(internet, tried, key, record, flags):
    internet.records[key] = [record]

    outcome = imapsort("setup", ADDRESS, stdin="pw\n")

    assert (outcome.code, tried) == (2, [])
    assert f"pass {flags}." in outcome.err
    internet.await_look_ups()
    internet.asked.clear()
    imapsort("setup", ADDRESS, *flags.split())
    assert (len(tried), internet.asked) == (1, [])


def test_pressing_enter_is_no_consent(internet, tried, monkeypatch):
    internet.records[IMAPS] = ["0 1 993 hoster.example."]
    answer(monkeypatch, "", "typed.example", "", "")

    imapsort("setup", ADDRESS)

    assert tried == ["typed.example"]


def test_nothing_found_names_the_flag():
    outcome = imapsort("setup", ADDRESS)

    assert outcome.code == 2
    assert "pass --host" in outcome.err


def test_it_can_be_switched_off(internet, monkeypatch):
    monkeypatch.setenv("IMAPSORT_DISCOVERY", "off")

    assert (imapsort("setup", ADDRESS).code, internet.asked) == (2, [])


def test_with_consent_the_address_is_all_that_it_needs(internet, mailbox, tmp_path, monkeypatch):
    server, config = mailbox.server, tmp_path / "config.yaml"
    internet.publish(
        "https://autoconfig.home.example/mail/config-v1.1.xml",
        autoconfig((HOST, server.starttls_port, "STARTTLS", mailbox.user)),
    )
    internet.ca_file.write_text(internet.ca_file.read_text() + server.ca_file.read_text())
    monkeypatch.setattr(setup, "learn_and_show", lambda _: None)
    answer(monkeypatch, "y", *"nnnnn")
    flags = ["--ca-file", internet.ca_file, "--config", config, "--password-stdin", "--no-service"]

    outcome = imapsort("setup", ADDRESS, *flags, stdin="pw\n")

    assert "Logged in" in outcome.out, outcome.err
    (account,) = reader.load(config).accounts
    assert (account.name, account.username, account.security) == ("home", mailbox.user, "starttls")
