"""The promises, for mailings and for good mail in the provider's Junk."""

import pytest

from tests.engine.every_move import FRIEND, from_a_friend, from_a_stranger, mailing
from tests.support.gmail import Gmail
from tests.support.mail import authentication, ham, spam
from tests.support.mailbox import SEEN
from tests.support.proxy import refusing

CLUB = "The Garden Club <news@club.example>"
NO_EXAMPLES = {"ham": 0, "spam": 0}


@pytest.fixture
def fresh(untrained):
    """It has never seen a message, and has yet to make its folders."""
    untrained.run()
    untrained.configure(mailings="Offers", unsure="Maybe", rescue=True)
    return untrained


@pytest.fixture
def both(mailbox, fresh):
    """A mailing in INBOX, and a stranger's letter in Junk."""
    return [mailbox.deliver(mailing()), mailbox.deliver(from_a_stranger(), "Junk")]


def places(mailbox, messages):
    return [mailbox.folder_of(each) for each in messages]


@pytest.mark.parametrize("server", ["move", "neither", "cyrus"], indirect=True)
def test_both_are_moved_on_the_first_day_and_teach_nothing(mailbox, fresh, both):
    letter = mailbox.deliver(ham(), flags=["$Junk"])
    (report,) = fresh.json("run")
    assert places(mailbox, [*both, letter]) == ["Offers", "Maybe", "INBOX"]
    assert (len(report["filed"]), len(report["set_aside"])) == (1, 1)

    for each in both:
        mailbox.mark(each, SEEN)
    fresh.run()
    fresh.days_ahead = 9
    fresh.ok("retrain", "--rescan")

    assert [fresh.label(each) for each in both] == [None, None]


@pytest.mark.parametrize("how", ["shadow", "dry run"])
def test_shadow_and_a_dry_run_tell_both_moves_and_change_nothing(mailbox, fresh, both, how):
    before = mailbox.snapshot(), mailbox.folders()
    fresh.configure(mode="shadow" if how == "shadow" else None)

    told = fresh.run("-v", *["--dry-run"] * (how == "dry run")).out

    assert "would set aside 1, would file 1" in told
    assert (mailbox.snapshot(), mailbox.folders()) == before
    assert ("Would have moved to Offers" in fresh.ok("digest").out) == (how == "shadow")


def test_undo_brings_both_to_inbox_for_good(mailbox, fresh, both):
    fresh.run()

    fresh.ok("undo", *map(fresh.id_of, both))
    later = mailbox.deliver(mailing())
    fresh.run()

    assert places(mailbox, [*both, later]) == ["INBOX"] * 3


def test_a_letter_that_is_dragged_back_to_junk_stays_there(mailbox, fresh, both):
    fresh.run()

    mailbox.drag(both[1], to="Junk")
    fresh.run()

    assert (mailbox.folder_of(both[1]), fresh.label(both[1])) == ("Junk", "verdict spam")


def test_one_drag_says_where_a_speakers_mailings_go(mailbox, fresh):
    first = mailbox.deliver(mailing())
    fresh.run()
    mailbox.drag(first, to="INBOX")
    second, other = mailbox.deliver_all([mailing(), mailing(CLUB)])
    fresh.run()
    assert places(mailbox, [first, second, other]) == ["INBOX", "INBOX", "Offers"]

    mailbox.drag(second, to="Offers")
    third = mailbox.deliver(mailing())
    fresh.run()

    assert mailbox.folder_of(third) == "Offers"


def test_gmails_all_mail_is_no_drag(mailbox, fresh, both, proxy):
    Gmail(proxy)
    fresh.run()

    for each in both:
        mailbox.copy(each, to="Archive")
    fresh.run()
    later = mailbox.deliver(mailing())
    fresh.run()

    assert (fresh.examples(), mailbox.folder_of(later)) == (NO_EXAMPLES, "Offers")


@pytest.mark.parametrize("command", ["CREATE", "UID MOVE"])
def test_a_refusal_names_the_folder_and_the_mail_stays(mailbox, fresh, both, proxy, command):
    proxy.on_command = refusing(command, "TAG NO [NOPERM] Not here")

    said = fresh.run().err

    assert ("Offers" in said, "Maybe" in said) == (True, True)
    assert places(mailbox, both) == ["INBOX", "Junk"]


def test_a_renamed_folder_is_followed_with_nothing_learned(mailbox, fresh):
    first = mailbox.deliver(mailing())
    fresh.run()
    fresh.run()

    mailbox.rename("Offers", to="Shops")
    second = mailbox.deliver(mailing())
    fresh.run()

    assert (places(mailbox, [first, second]), fresh.examples()) == (["Shops"] * 2, NO_EXAMPLES)
    assert "Moved to Shops" in fresh.ok("digest").out


def test_the_digest_sums_mailings_up_with_new_senders_first(mailbox, fresh):
    fresh.days_ahead = -2
    mailbox.deliver(mailing())
    fresh.run()
    fresh.days_ahead = 0
    mailbox.deliver_all([mailing(), mailing(), mailing(CLUB)])
    fresh.run()

    assert (
        "* 1 from The Garden Club (news@club·example), a new sender\n"
        "* 2 from The Garden Shop (news@garden·example)\n"
    ) in fresh.ok("digest").out


def test_the_digest_calls_no_scam_or_impostor_good_and_warns_of_one_in_inbox(mailbox, sorter):
    def as_the_friend(address, subject):
        return from_a_stranger(sender=f"Ines Roth <{address}>", subject=subject)

    mailbox.deliver(ham(sender="you@home.example", to=f"Ines Roth <{FRIEND}>"), "Sent")
    mailbox.deliver(as_the_friend(FRIEND, "Hello"), flags=[SEEN])
    sorter.run()
    mailbox.deliver(as_the_friend("ines.roth9@gmail.com", "In INBOX"))
    in_junk = [
        ham(subject="Unproven"),
        from_a_stranger(sender="Ole Berg <ole@berg-roofs.example>", subject="Proven"),
        as_the_friend("ines.roth8@gmail.com", "Posing"),
        spam(on_top=authentication("pass")),
        from_a_friend(),
    ]
    mailbox.deliver_all(in_junk, "Junk")
    sorter.run()

    (digest,) = sorter.json("digest")

    assert [each["sender"] for each in digest["provider_junked"][:1]] == [FRIEND]
    assert {each["subject"] for each in digest["provider_junked"][1:]} == {"Proven", "Unproven"}
    assert [(it["subject"], FRIEND in it["reason"]) for it in digest["warned"]] == [
        ("In INBOX", True)
    ]


def test_the_command_lists_the_never_opened_first_and_where_each_goes(mailbox, fresh, proxy):
    shop, club = mailbox.deliver_all([mailing(), mailing(), mailing()]), mailing(CLUB)
    mailbox.deliver_all([club, ham(), spam()])
    fresh.run()
    fresh.run()  # which sees them land, and never looks at them again
    mailbox.mark(shop[0], SEEN)
    mailbox.drag(club, to="INBOX")
    before = mailbox.snapshot()

    def listed():
        fields = ("address", "received", "opened", "goes_to")
        return [tuple(map(each.get, fields)) for each in fresh.json("mailings")[0]["senders"]]

    assert listed() == [
        ("news@club.example", 1, 0, "INBOX"),
        ("news@garden.example", 3, 1, "Offers"),
    ]
    assert "4 mailings from 2 senders" in fresh.ok("mailings").out
    assert mailbox.snapshot() == before

    proxy.on_command = refusing("LIST", "TAG NO Not now")
    assert "more may have been opened" in fresh.ok("mailings").err
    assert [each[:2] for each in listed()] == [("news@garden.example", 3), ("news@club.example", 1)]
