"""The commands that work on an account, against Dovecot."""

import contextlib
import json
import mailbox as mailbox_formats
import socket
import subprocess

import pytest

from imapsort.mail.message import Message
from tests.support import servers
from tests.support.mail import ham, many, pitch, spam
from tests.support.mailbox import SEEN, Mailbox
from tests.support.sorter import account_settings, eventually


def test_starttls(mailbox, sorter):
    sorter.configure(security="STARTTLS", port=mailbox.server.starttls_port)
    mailbox.deliver(spam())

    assert len(sorter.json("run")[0]["moved"]) == 1


@pytest.mark.parametrize(
    ("change", "cure"),
    [
        (lambda server: {"ca_file": None}, "set `ca_file`"),
        (
            lambda server: {"ca_file": None, "security": "starttls", "port": server.starttls_port},
            "set `ca_file`",
        ),
        (lambda server: {"ca_file": "password"}, "no PEM certificate"),
        (lambda server: {"port": server.starttls_port}, "security: starttls"),
        (lambda server: {"security": "starttls", "timeout": 1}, "`security`"),
        (lambda server: {"port": servers.free_port()}, "check `host`, `port`"),
        (lambda server: {"password_file": "config.yaml"}, "check the username and password"),
        (lambda server: {"junk": "Nowhere"}, "set `junk`"),
    ],
)
def test_a_fault_is_one_sentence_and_touches_no_mail(mailbox, sorter, change, cure):
    offer = mailbox.deliver(spam())
    sorter.configure(**change(mailbox.server))

    run, doctor, status = sorter("run"), sorter("doctor"), sorter("status")

    assert (run.code, doctor.code, status.code) == (1, 1, 1)
    assert (run.out, run.err.count("\n")) == ("", 1)
    assert all(cure in text for text in (run.err, doctor.out, status.out))
    assert mailbox.folder_of(offer) == "INBOX"


def test_a_silent_account_delays_no_other(mailbox, sorter):
    offer = mailbox.deliver(spam())
    with socket.create_server((servers.HOST, 0)) as silent:
        slow = {"name": "slow", "username": "x", "port": silent.getsockname()[1], "timeout": 600}
        sorter.settings["accounts"].insert(0, account_settings(mailbox) | slow)
        sorter.configure()
        with sorter.started("run") as process:
            eventually(lambda: mailbox.folders_of(offer) == ["Junk"])
            silent.close()
            assert process.wait(30) == 1

    assert sorter.output().startswith("slow: ")


def test_each_account_has_its_own_model(server, mailbox, sorter):
    with contextlib.closing(Mailbox(server)) as other:
        other.deliver_all(many(ham, 50), flags=[SEEN])
        other.deliver_all([*many(spam, 10), *many(pitch, 10)], "Junk")
        sorter.settings["accounts"].append(account_settings(other, "contrary"))
        sorter.configure()
        sorter.run("--account", "contrary")
        offer = other.deliver(mailbox.deliver(pitch()))

        sorter.run()

        assert (mailbox.folder_of(offer), other.folder_of(offer)) == ("INBOX", "Junk")
    assert sorter("run", "--account", "absent").code == 2


def test_doctor_and_status_on_a_healthy_account(mailbox, sorter):
    _, rescued = mailbox.deliver_all([spam(subject="Still there"), spam()])
    sorter.run()
    mailbox.drag(rescued, to="INBOX")
    sorter.run()

    assert "spam goes to Junk" in sorter.ok("doctor").out
    assert "Still there" in sorter.ok("status").out
    (status,) = sorter.json("status")
    assert status["recent"] == {"moved": 2, "rescued": 1, "missed": 0}
    assert [row["subject"] for row in status["closest_calls"]] == ["Still there"]


def test_status_fails_before_the_first_pass(untrained):
    outcome = untrained("status")

    assert outcome.code == 1
    assert "Not moving mail yet" in outcome.out


def test_log_and_explain(mailbox, sorter, tmp_path):
    offer = mailbox.deliver(spam(subject="Cash prize"))
    sorter.run()
    (tmp_path / "a.eml").write_bytes(offer)

    (row,) = sorter.json("log", "--moved")
    assert (row["action"], row["subject"]) == ("moved", "Cash prize")
    assert len(sorter.json("log")) == 71
    for source in (row["id"], tmp_path / "a.eml"):
        (explained,) = sorter.json("explain", source)
        assert (explained["verdict"], explained["score"]) == ("spam", row["score"])
    assert "For good mail" in sorter.ok("explain", "-", stdin=ham().decode()).out
    assert [sorter("explain", given).code for given in (99999, "absent.eml")] == [2, 2]


def test_text_from_mail_stays_text(mailbox, sorter):
    nasty = "=?utf-8?q?=1B]0;x=07=C2=9B31m_=E2=80=AE_[red]win=0Ahome:_forged?= '); DROP TABLE log;"
    offer = mailbox.deliver(spam(subject=nasty, sender="a\x1b[2J@b.example"))

    outputs = [sorter.ok(*words).out for words in (["run", "-v"], ["log"], ["status"])]
    outputs.append(sorter.ok("explain", sorter.id_of(offer)).out)

    for printed in outputs:
        assert "[red]win home: forged" in printed
        assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize("words", [["--since", "2h"], ["2h"]])
def test_undo_takes_a_time_span_even_for_most_of_junk(mailbox, sorter, words):
    earlier = mailbox.deliver(spam())
    sorter.run()
    mailbox.deliver_all(many(spam, 25, sender="deals@outlet.example"))
    sorter.days_ahead = 3 / 24
    sorter.run()

    assert "moved 25 messages back" in sorter.ok("undo", *words).out
    sorter.run()
    assert (len(mailbox.contents("INBOX")), mailbox.folder_of(earlier)) == (75, "Junk")
    assert sorter.examples() == {"ham": 75, "spam": 20}


def test_undo_by_time_span_respects_a_later_verdict(mailbox, sorter):
    offer = mailbox.deliver(spam())
    sorter.run()
    for folder in ("INBOX", "Junk"):
        mailbox.drag(offer, to=folder)
        sorter.run()

    sorter.ok("undo", "2h")

    assert mailbox.folder_of(offer) == "Junk"


def test_undo_says_when_the_message_is_gone(mailbox, sorter):
    offer = mailbox.deliver(spam())
    sorter.run()
    mailbox.purge("Junk")

    outcome = sorter("undo", sorter.id_of(offer))

    assert (outcome.code, sorter.label(offer)) == (1, None)
    assert "not in Junk" in outcome.err
    assert [sorter("undo", *words).code for words in ([], ["99999"], ["soon"])] == [2, 2, 2]


def test_forget_leaves_no_trace_and_is_not_undone_by_a_rescan(mailbox, sorter):
    probe = pitch()
    before = sorter.score(probe)
    private = mailbox.deliver(pitch(subject="Diagnosis"), flags=[SEEN])
    sorter.run()
    with sorter.state() as state:
        excerpt = state.ledger.message(state.log.get(sorter.id_of(private)).key).to_excerpt()
    assert Message.from_excerpt(excerpt).subject == "Diagnosis"

    sorter.ok("forget", sorter.id_of(private))
    sorter.ok("retrain", "--rescan")

    assert (sorter.label(private), sorter.score(probe)) == (None, before)
    assert not [
        trace for trace in (b"Diagnosis", excerpt[:40]) if trace in sorter.database.read_bytes()
    ]


def test_sweep_lists_and_then_moves_recent_unread_spam(mailbox, untrained):
    rescued = mailbox.fill(spams=22)[0]
    recent, old = mailbox.deliver(spam(), days_ago=3), mailbox.deliver(spam(), days_ago=60)
    left = [mailbox.deliver(ham()), mailbox.deliver(spam(), flags=[SEEN]), rescued]
    untrained.run()
    mailbox.drag(rescued, to="INBOX")

    assert len(untrained.json("sweep")[0]["spam"]) == 1
    assert mailbox.folder_of(recent) == "INBOX"
    untrained.ok("sweep", "--apply")
    assert [mailbox.folder_of(each) for each in (recent, old)] == ["Junk", "INBOX"]
    untrained.ok("sweep", "--apply", "--all")
    untrained.run()
    assert [mailbox.folder_of(each) for each in (old, *left)] == ["Junk", "INBOX", "INBOX", "INBOX"]
    assert (untrained.label(recent), untrained.label(old)) == (None, None)


def test_train_reads_every_format_and_importing_twice_changes_nothing(untrained, tmp_path):
    (tmp_path / "loose/deeper").mkdir(parents=True)
    for number, raw in enumerate(many(spam, 20)):
        (tmp_path / f"loose/deeper/{number}.eml").write_bytes(raw)
    (tmp_path / "loose/picture.png").write_bytes(b"\x89PNG\r\n")
    (tmp_path / "one.eml").write_bytes(ham())
    for box in (
        mailbox_formats.mbox(tmp_path / "mbox"),
        mailbox_formats.Maildir(tmp_path / "maildir"),
    ):
        for raw in many(ham, 25):
            box.add(raw)
        box.close()
    words = ["train", "--spam", tmp_path / "loose", "--ham", tmp_path / "one.eml"]
    words += ["--ham", tmp_path / "mbox", tmp_path / "maildir"]

    assert json.loads(untrained.ok(*words, "--json").out)[0]["examples"] == {"ham": 51, "spam": 20}
    probe = spam()
    before = untrained.score(probe), untrained.json("log")
    untrained.ok(*words)
    assert (untrained.score(probe), untrained.json("log")) == before

    untrained.run()
    offer = untrained.mailbox.deliver(spam())
    untrained.run()
    assert untrained.mailbox.folder_of(offer) == "Junk"


@pytest.mark.parametrize("other", ["absent.eml", "a.eml", "empty"])
def test_bad_input_to_train_is_named_and_nothing_is_learned(untrained, tmp_path, other):
    (tmp_path / "a.eml").write_bytes(spam())
    (tmp_path / "empty").mkdir()

    outcome = untrained("train", "--spam", tmp_path / "a.eml", "--ham", tmp_path / other)

    assert outcome.code == 2
    assert other in outcome.err
    assert not untrained.database.exists()


def test_train_reads_standard_input(sorter):
    subprocess.run(sorter.command("train", "--spam", "-"), input=spam(), check=True)

    assert sorter.examples()["spam"] == 21
