"""Choosing, building and correcting the model, on Dovecot."""

import pytest

from imapsort.learn.exam import Exam
from imapsort.rules.labels import label_of
from imapsort.store.models import Purpose
from tests.support import servers
from tests.support.mail import ham, many, pitch, spam
from tests.support.mailbox import SEEN


def test_a_classic_classifier_waits_for_examples_and_says_so_each_week(mailbox, untrained):
    untrained.settings["classifier"] = "multinomial"
    untrained.configure()
    mailbox.fill(spams=19)
    reminded = []
    for untrained.days_ahead in (-9, -6, -1, 0):
        reminded.append("Not moving mail yet" in untrained.run().err)
    early = mailbox.deliver(spam())
    untrained.run()
    assert (reminded, untrained("status").code) == ([True, False, True, False], 1)

    mailbox.deliver(spam(), "Junk")
    late = mailbox.deliver(spam())
    untrained.run()

    assert [mailbox.folder_of(each) for each in (early, late)] == ["INBOX", "Junk"]
    assert untrained("status").code == 0


def test_block_works_from_the_second_pass_on_an_empty_mailbox(mailbox, untrained):
    untrained.configure(block="ads.example")
    untrained.run()
    blocked, letter = mailbox.deliver_all([ham(sender="a@ads.example"), ham()])

    untrained.run()

    assert [mailbox.folder_of(each) for each in (blocked, letter)] == ["Junk", "INBOX"]
    assert untrained("status").code == 0


@pytest.mark.parametrize("classifier", ["multinomial", "laplace", "spamicity"])
def test_the_classifier_key_switches_the_model(mailbox, sorter, classifier):
    offer, letter = spam(), ham()
    before = sorter.score(offer)
    sorter.settings["classifier"] = classifier
    sorter.configure()
    mailbox.deliver_all([offer, letter])

    sorter.run()

    assert [mailbox.folder_of(each) for each in (offer, letter)] == ["Junk", "INBOX"]
    assert sorter.score(offer) != before


def test_emptying_junk_unlearns_nothing_and_retrain_needs_no_server(mailbox, sorter):
    mailbox.drag_all("Junk", to="Trash")
    sorter.run()
    port = mailbox.server.port
    sorter.configure(port=servers.free_port())
    sorter.ok("retrain")
    sorter.configure(port=port)
    offer = mailbox.deliver(spam())

    sorter.run()

    assert sorter.examples() == {"ham": 50, "spam": 20}
    assert mailbox.folder_of(offer) == "Junk"


def test_retrain_gives_the_same_model_every_time(sorter):
    def retrained():
        sorter.ok("retrain")
        with sorter.state() as state:
            return state.models.snapshot(Purpose.SPAM)

    assert retrained() == retrained()


def test_rescan_learns_but_leaves_new_mail_to_the_next_pass(mailbox, sorter):
    mailbox.deliver(spam(), "Junk")
    offer = mailbox.deliver(spam())

    sorter.ok("retrain", "--rescan")
    assert (sorter.examples()["spam"], mailbox.folder_of(offer)) == (21, "INBOX")
    sorter.run()
    assert mailbox.folder_of(offer) == "Junk"


def test_eight_drags_overturn_mail_that_was_learned_as_ham(mailbox, sorter):
    pitches = mailbox.deliver_all(many(pitch, 8), flags=[SEEN])
    sorter.run()
    sorter.ok("retrain")
    results = []
    for folder in ("Junk", "INBOX"):
        for each in pitches:
            mailbox.drag(each, to=folder)
        following = mailbox.deliver(pitch())
        sorter.run()
        results.append(mailbox.folder_of(following))

    assert results == ["Junk", "INBOX"]


def test_a_later_rebuild_removes_a_corrections_trace_by_itself(mailbox, sorter):
    wrong, probe = mailbox.deliver(pitch(), flags=[SEEN]), pitch()
    sorter.run()
    sorter.ok("retrain")
    mailbox.drag(wrong, to="Junk")
    sorter.run()
    with_trace = sorter.score(probe)

    sorter.days_ahead = 2
    sorter.run()
    by_itself = sorter.score(probe)
    sorter.ok("retrain")

    assert with_trace != by_itself == sorter.score(probe)


def test_rescuing_plain_spam_by_mistake_does_not_switch_filtering_off(mailbox, untrained):
    junk = mailbox.fill(hams=150, spams=40)
    untrained.run()
    for mistake in junk[:5]:
        mailbox.drag(mistake, to="INBOX", folder="Junk")
    mailbox.deliver_all(many(spam, 20))

    assert len(untrained.json("run")[0]["moved"]) >= 18


def test_a_failed_exam_keeps_the_corrections_since_the_last_snapshot(mailbox, sorter, monkeypatch):
    missed, probe = mailbox.deliver(pitch(), flags=[SEEN]), pitch()
    sorter.run()
    before = sorter.score(probe)
    mailbox.drag(missed, to="Junk")
    sorter.run()
    corrected = sorter.score(probe)

    monkeypatch.setattr(Exam, "failure", "it would junk much")
    sorter("retrain")

    assert sorter("status").code == 1
    assert before + 1 < corrected == pytest.approx(sorter.score(probe), abs=0.5)


def test_what_shadow_mode_would_have_junked_never_becomes_good_mail(mailbox, sorter):
    sorter.configure(mode="shadow")
    unread, opened = mailbox.deliver_all(many(spam, 2))
    sorter.run()
    mailbox.mark(opened, SEEN)

    sorter.days_ahead = 8
    sorter.run()

    assert [label_of(sorter.facts(each)) for each in (unread, opened)] == [None, None]
