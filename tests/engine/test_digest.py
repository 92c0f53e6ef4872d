import email
import email.policy

import pytest

from imapsort.rules.decide import ENDED
from tests.engine.every_move import mailing
from tests.support.mail import ham, spam
from tests.support.mailbox import SEEN
from tests.support.proxy import CutError, is_tagged, refusing


@pytest.fixture
def due(mailbox, sorter):
    """The next pass has a digest to deliver."""
    sorter.configure(digest="daily")
    sorter.days_ahead = -1.1
    sorter.run()
    mailbox.deliver(spam(subject="Cash for you"))
    sorter.days_ahead = -0.5
    sorter.run()
    assert not digests(mailbox)
    sorter.days_ahead = 0


def digests(mailbox, folder="INBOX"):
    mailbox.client.select_folder(mailbox.path(folder))
    rows = mailbox.client.fetch(mailbox.client.search(["FROM", "imapsort"]), ["BODY.PEEK[]"])
    return [row[b"BODY[]"] for row in rows.values()]


def text_of(raw):
    return (
        email.message_from_bytes(raw, policy=email.policy.default).get_body("plain").get_content()
    )


@pytest.mark.usefixtures("due")
def test_it_comes_once_and_is_never_scored_or_learned(mailbox, sorter):
    mailbox.deliver(ham(subject="Misfiled minutes"), "Junk")
    assert "Cash for you" in sorter.ok("digest").out
    sorter.run()
    (digest,) = digests(mailbox)
    assert 0 < text_of(digest).index("Misfiled minutes") < text_of(digest).index("Cash for you")

    assert sorter.json("run")[0]["new"] == 0
    mailbox.mark(digest, SEEN)
    mailbox.drag(digest, to="Junk")
    sorter.days_ahead = 9
    sorter.run()
    assert (digests(mailbox), sorter.examples()) == ([], {"ham": 50, "spam": 20})


@pytest.mark.usefixtures("due")
def test_an_imitation_is_sorted_like_any_mail(mailbox, sorter):
    sorter.run()
    (digest,) = digests(mailbox)
    sorter.configure(block="imapsort.invalid")

    mailbox.deliver(b"Received: by mx.home.example id 1\r\n" + digest)
    sorter.run()

    assert mailbox.folders_of(digest) == ["INBOX", "Junk"]
    assert digests(mailbox) == [digest]


@pytest.mark.usefixtures("due")
@pytest.mark.parametrize("when", ["before", "after"])
def test_a_crash_neither_doubles_nor_loses_it(mailbox, sorter, proxy, when):
    def cut(command, response="done"):
        if command.startswith("APPEND") and is_tagged(response):
            raise CutError
        return response if when == "after" else None

    setattr(proxy, "on_command" if when == "before" else "on_response", cut)
    assert sorter("run").code == 1
    proxy.behave()
    sorter.run()
    sorter.run()

    assert len(digests(mailbox)) == 1


@pytest.mark.usefixtures("due")
def test_a_refusal_is_a_sentence_and_sorting_goes_on(mailbox, sorter, proxy):
    proxy.on_command = refusing("APPEND", "TAG NO [OVERQUOTA] Quota exceeded")
    offer = mailbox.deliver(spam())

    assert "free some space" in sorter.run("-v").err
    assert mailbox.folder_of(offer) == "Junk"

    proxy.behave()
    sorter.run()
    assert len(digests(mailbox)) == 1


@pytest.mark.parametrize("modes", [("shadow", "live"), ("live", "shadow")])
def test_a_change_of_mode_puts_no_message_where_it_is_not(mailbox, sorter, modes):
    for mode in modes:
        sorter.configure(mode=mode)
        mailbox.deliver(spam(subject=f"Cash while {mode}"))
        sorter.run()

    digest = sorter.ok("digest").out
    (status,) = sorter.json("status")

    assert "Cash while live" in digest.partition("drag it from Junk")[2]
    assert "Cash while shadow" not in digest
    assert "1 that shadow mode left in place" in digest
    assert [each["subject"] for each in status["closest_calls"]] == [f"Cash while {modes[1]}"]


def test_mailings_that_the_user_ended_are_no_close_calls(mailbox, sorter):
    mailbox.deliver_all([mailing() for _ in range(20)], flags=[SEEN])
    first_two = mailbox.deliver_all([mailing(), mailing()])
    sorter.run()
    for each in first_two:
        mailbox.drag(each, to="Junk")
    mailbox.deliver(mailing())
    sorter.run()

    (digest,) = sorter.json("digest")

    assert [each["reason"] for each in digest["junked"]] == [ENDED]
    assert digest["close_calls"] == sorter.json("status")[0]["closest_calls"] == []


@pytest.mark.usefixtures("due")
def test_it_is_not_learned_by_a_new_state_file_either(mailbox, sorter):
    sorter.run()
    mailbox.mark(digests(mailbox)[0], SEEN)
    sorter.settings["database"] = "new.sqlite3"
    sorter.configure()

    sorter.run()

    assert sorter.json("status")[0]["left_out"]["doubted"] == 0
    assert sorter.examples()["ham"] == 50


@pytest.mark.usefixtures("due")
def test_good_mail_in_junk_is_told_once_though_arrival_times_are_behind(mailbox, sorter):
    mailbox.deliver(ham(subject="Before it"), "Junk")
    sorter.run()
    mailbox.deliver(ham(subject="After it"), "Junk", days_ago=3)
    sorter.run()

    (next_one,) = sorter.json("digest")

    assert [each["subject"] for each in next_one["provider_junked"]] == ["After it"]


def test_shadow_mode_tells_of_a_mistake_that_the_user_has_archived_meanwhile(mailbox, sorter):
    sorter.configure(mode="shadow")
    wanted, unwanted = mailbox.deliver_all([spam(subject="Cash, wanted"), spam()])
    sorter.run()
    mailbox.drag(wanted, to="Archive")
    mailbox.drag(unwanted, to="Junk")
    sorter.run()

    (digest,) = sorter.json("digest")

    assert [it["subject"] for it in digest["close_calls"] + digest["junked"]] == ["Cash, wanted"]
