import itertools
import re

import pytest

from imapsort.mail.reader import read
from imapsort.rules.labels import label_of
from imapsort.rules.moves import Action
from imapsort.store.log import Event
from tests.engine.test_interruptions import cut_at
from tests.support.mail import ham, many
from tests.support.mailbox import FLAGGED, SEEN
from tests.support.proxy import refusing

SCAMMER = "Your Bank <help@scam.example>"


def scam(subject="Locked account"):
    """It reads like good mail, and so stays."""
    return ham(sender=SCAMMER, subject=subject)


def found(sorter, text):
    return [(row["id"], row["action"]) for row in sorter.json("log", "--search", text)]


@pytest.fixture
def stayed(mailbox, untrained):
    """A message that stayed in INBOX, and its ID."""
    untrained.run()
    raw = mailbox.deliver(scam())
    untrained.run()
    return raw, found(untrained, "locked")[0][0]


def test_mail_that_stayed_has_one_id_that_only_a_search_shows(untrained, stayed):
    _, number = stayed

    assert found(untrained, "SCAM.example") == found(untrained, "your bank") == [(number, "stayed")]
    assert untrained.json("explain", number)[0]["subject"] == "Locked account"
    assert untrained.json("log") == []

    untrained.ok("forget", number)

    assert found(untrained, "scam.example") == []
    assert b"Locked account" not in untrained.database.read_bytes()


def test_junk_is_a_verdict_also_on_read_mail_and_in_shadow(mailbox, untrained, stayed):
    raw, number = stayed
    mailbox.mark(raw, SEEN)
    mailbox.mark(raw, FLAGGED)
    untrained.ok("mode", "shadow")
    assert "would move 1 message" in untrained.ok("junk", number, "--dry-run").out
    assert mailbox.folder_of(raw) == "INBOX"

    untrained.ok("junk", number)

    assert untrained.label(raw) == "verdict spam"
    assert mailbox.snapshot()[0][1:] == ("Junk", [FLAGGED, SEEN])
    assert "already in Junk" in untrained.ok("junk", number).out
    assert [row["action"] for row in untrained.json("log", "--moved")] == ["junked"]


@pytest.mark.parametrize(("words", "label"), [([], "verdict ham"), (["--no-learn"], None)])
def test_undo_takes_the_verdict_back(mailbox, untrained, stayed, words, label):
    raw, number = stayed
    untrained.ok("junk", number)

    untrained.ok("undo", number, *words)
    untrained.run()

    assert (mailbox.folder_of(raw), untrained.label(raw)) == ("INBOX", label)


def test_deleted_mail_is_not_junked(mailbox, untrained, stayed):
    raw, number = stayed
    mailbox.delete(raw)

    outcome = untrained("junk", number)

    assert (outcome.code, "has been deleted" in outcome.err) == (1, True)
    assert (untrained.label(raw), found(untrained, "locked")) == (None, [])


def test_a_refused_junk_leaves_no_verdict(mailbox, untrained, proxy, stayed):
    raw, number = stayed
    proxy.on_command = refusing("UID MOVE", "TAG NO [OVERQUOTA] Full")
    assert untrained("junk", number).code == 1
    proxy.behave()

    untrained.run()

    assert (mailbox.folder_of(raw), untrained.label(raw)) == ("INBOX", None)


@pytest.mark.parametrize("server", ["move", "uidplus", "neither"], indirect=True)
def test_cutting_the_line_at_every_write(mailbox, untrained, proxy):
    untrained.run()
    for write, when in itertools.product(range(3), ("before", "after")):
        subject = f"Locked {write} {when}"
        raw = mailbox.deliver(ham(subject=subject), flags=[SEEN])
        untrained.run()
        number = found(untrained, subject)[0][0]
        cut_at(proxy, write, when, only="UID (MOVE|COPY|STORE|EXPUNGE)")
        untrained("junk", number)
        proxy.behave()

        untrained.run()

        assert mailbox.folders_of(raw) == ["Junk"]
        assert label_of(untrained.facts(raw))[:2] == ("spam", "verdict")
        assert [action for _, action in found(untrained, subject)].count("junked") == 1


def test_block_says_how_to_junk_what_is_left(mailbox, untrained):
    theirs = mailbox.deliver_all(many(scam, 2)) + mailbox.deliver_all([scam()], flags=[SEEN])
    allowed = mailbox.deliver(ham(sender="friend@scam.example"))
    mailbox.deliver(scam(), "Archive")
    untrained.run()
    untrained.ok("allow", "friend@scam.example")

    said = untrained.ok("block", "scam.example").out
    untrained.ok(*re.search("imapsort (junk .*)", said)[1].split())

    assert "3 messages of theirs are still in INBOX" in said
    assert [mailbox.folder_of(each) for each in (*theirs, allowed)] == [*["Junk"] * 3, "INBOX"]
    assert "No mail of theirs" in untrained.ok("block", "scam.example").out


def test_a_warning_is_shown_until_its_mail_has_left_the_inbox(mailbox, untrained, stayed):
    raw, number = stayed
    reason = "may be posing as Ann, who writes from ann@a.example"
    with untrained.state() as state:
        state.log.add([Event(mailbox.now(), Action.WARNED, read(raw).key, "", "", reason, score=0)])

    assert all(reason in untrained.ok(command).out for command in ("log", "status"))
    untrained.ok("junk", number)
    assert untrained.json("status")[0]["warned"] == []
