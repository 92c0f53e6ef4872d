import contextlib
import signal

import pytest

from imapsort.actions import alarms
from tests.support.mailbox import DAY, Mailbox
from tests.support.sorter import account_settings, eventually

NOTIFY = 'echo "$IMAPSORT_EVENT $IMAPSORT_ACCOUNT $IMAPSORT_REASON" >> told'


class Family:
    """The account `home`, and `gran`, whose password file can go missing."""

    def __init__(self, sorter, gran):
        self.sorter, self.password = sorter, sorter.folder / "$(touch run)"
        own = {"password_file": self.password.name, "digest_to": "home"}
        sorter.settings["accounts"].append(account_settings(gran, "gran") | own)
        self.configure(notify=NOTIFY, heartbeat="echo >> beats")
        self.mend()
        sorter.run()

    def configure(self, **top):
        self.sorter.settings |= top
        self.sorter.configure()

    def mend(self):
        self.password.write_text(self.sorter.mailbox.server.password)

    def run_at(self, *minutes, words=()):
        for minute in minutes:
            self.sorter.days_ahead = minute * 60 / DAY
            outcome = self.sorter("run", *words)
        return outcome

    def lines(self, name):
        path = self.sorter.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def words_of_a_stop(self):
        client = self.sorter.mailbox.client
        client.select_folder("INBOX")
        found = client.fetch(client.search(["SUBJECT", "gran has stopped"]), ["BODY.PEEK[]"])
        return [each[b"BODY[]"] for each in found.values()]

    def events(self):
        return [" ".join(line.split()[:2]) for line in self.lines("told")]


@pytest.fixture
def family(untrained, server):
    with contextlib.closing(Mailbox(server)) as gran:
        yield Family(untrained, gran)


def test_each_stop_and_each_resumption_is_told_once(family):
    for start in (0, 200):
        family.password.unlink()
        family.run_at(start + 5, start + 40, start + 45, start + 100)
        family.mend()
        family.run_at(start + 105, start + 110)

    assert family.events() == ["stopped gran", "resumed gran"] * 2
    assert "$(touch run)" in family.lines("told")[0]
    assert not (family.sorter.folder / "run").exists()
    assert len(family.lines("beats")) == 1 + 4
    first, _ = family.words_of_a_stop()
    assert b"Cannot read the password" in first
    assert not family.sorter.facts(first).may_be_moved


def test_word_of_a_stop_waits_for_its_recipient_and_digests_repeat_it(family):
    family.sorter.configure(digest="daily", password_file="gone")
    family.password.unlink()
    family.run_at(5, 40)
    assert family.words_of_a_stop() == []
    family.sorter.configure(password_file="password")

    family.run_at(45, 50)

    assert len(family.words_of_a_stop()) == 1
    assert "gran has not been sorted" in family.sorter.ok("digest", "--account", "home").out


def test_passing_faults_are_not_told_and_do_not_add_up(family):
    for start in (0, 25, 2000):
        family.password.unlink()
        family.run_at(start + 5, start + 20)
        family.mend()
        family.run_at(start + 24)

    assert family.events() == []


def test_a_dry_run_tells_nothing_and_one_account_does_not_beat_for_another(family):
    family.run_at(1, words=["--dry-run"])
    family.password.unlink()
    family.run_at(5)
    family.run_at(50, words=["--dry-run"])
    assert family.events() == []

    family.run_at(55, words=["--account", "home"])

    assert (family.events(), len(family.lines("beats"))) == (["stopped gran"], 1)


def test_a_damaged_state_file_is_told_of(family):
    family.sorter.database.write_bytes(b"?" * 5000)

    family.run_at(5, 40, 45)

    assert family.events() == ["stopped home", "stopped gran"]
    assert "is damaged" in family.lines("told")[0]


@pytest.mark.parametrize(("command", "said"), [("exit 3", "code 3"), ("sleep 600; :", "was ended")])
def test_a_command_that_fails_or_hangs_is_reported(family, monkeypatch, command, said):
    monkeypatch.setattr(alarms, "COMMAND_SECONDS", 0.1 if "sleep" in command else 30)
    family.configure(heartbeat=command)

    outcome = family.run_at(5)

    assert (outcome.code, "`heartbeat`" in outcome.err, said in outcome.err) == (0, True, True)


def test_watch_tells_of_what_cron_began_and_status_sees_it_killed(family):
    sorter = family.sorter
    family.password.unlink()
    family.run_at(-100, -50)
    family.mend()
    sorter.days_ahead = 0

    with sorter.started("watch") as process:
        eventually(lambda: len(family.lines("beats")) == 2)
        assert family.events() == ["stopped gran", "resumed gran"]
        sorter.run()  # which is no pass since the kill
        assert sorter("status").code == 0
        process.send_signal(signal.SIGKILL)
        process.wait()

    sorter.run("--dry-run")
    status = sorter("status")
    assert (status.code, "`imapsort watch` has ended" in status.out) == (1, True)
    sorter.run()
    assert sorter("status").code == 0
