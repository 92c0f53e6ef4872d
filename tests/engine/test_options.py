"""`unsure`, `mode`, `mark_read`, `rescue` and `contacts`."""

import pytest

from tests.engine.test_interruptions import interrupt_before
from tests.support.gmail import Gmail
from tests.support.mail import authentication, ham, many, spam
from tests.support.mailbox import FLAGGED, SEEN, message_id
from tests.support.proxy import refusing

FRIEND = "friend@pals.example"


def copies(mailbox, raw):
    return [copy[1:] for copy in mailbox.snapshot() if copy[0] == message_id(raw)]


@pytest.mark.usefixtures("unsure")
@pytest.mark.parametrize("server", ["move", "neither", "cyrus"], indirect=True)
def test_close_calls_are_set_aside_and_a_drag_from_there_is_a_verdict(mailbox, sorter):
    offers, letter = mailbox.deliver_all(many(spam, 5)), mailbox.deliver(ham())
    assert len(sorter.json("run")[0]["set_aside"]) == 5
    assert mailbox.folder_of(letter) == "INBOX"
    assert sorter.json("log")[-1]["action"] == "set aside"

    for offer, folder in zip(offers, ["Junk", "INBOX", "Archive", "Trash"], strict=False):
        mailbox.drag(offer, to=folder)
    mailbox.mark(offers[4], SEEN)
    sorter.days_ahead = 8
    sorter.run()

    labels = ["verdict spam", "verdict ham", "verdict ham", None, None]
    assert [sorter.label(each) for each in offers] == labels
    assert mailbox.folder_of(offers[1]) == "INBOX"


@pytest.mark.usefixtures("unsure")
def test_gmails_all_mail_is_no_verdict_on_a_close_call(mailbox, sorter, proxy):
    Gmail(proxy)
    offer = mailbox.deliver(spam())
    sorter.run()

    mailbox.drag(offer, to="Archive")
    sorter.run()

    assert sorter.label(offer) is None


@pytest.mark.usefixtures("unsure")
def test_a_folder_that_cannot_be_created_is_named_and_sorting_goes_on(mailbox, sorter, proxy):
    sorter.configure(block="ads.example")
    proxy.on_command = refusing("CREATE", "TAG NO [CANNOT] Not here")
    close, blocked = mailbox.deliver_all([spam(), ham(sender="a@ads.example")])

    assert "Maybe" in sorter.run("-v").err
    assert [mailbox.folder_of(each) for each in (close, blocked)] == ["INBOX", "Junk"]


@pytest.mark.usefixtures("unsure")
def test_a_dry_run_creates_no_folder(mailbox, sorter):
    mailbox.deliver(spam())

    assert "would set aside 1" in sorter.run("--dry-run").out
    assert "Maybe" not in mailbox.folders()


def test_shadow_logs_and_learns_and_going_live_moves_none_of_that(mailbox, sorter):
    sorter.configure(mode="shadow", mark_read=True, unsure="Maybe")
    offer, dragged = mailbox.deliver_all(many(spam, 2))
    before = mailbox.snapshot()
    assert sorter.json("run")[0]["moved"] == []
    assert (mailbox.snapshot(), "Maybe" in mailbox.folders()) == (before, False)
    assert sorter.json("log")[-1]["action"] == "would have moved"

    mailbox.drag(dragged, to="Junk")
    sorter.configure(mode="live")
    later = mailbox.deliver(spam())
    sorter.run()

    assert [mailbox.folder_of(each) for each in (offer, later)] == ["INBOX", "Junk"]
    assert sorter.label(dragged) == "verdict spam"


@pytest.mark.parametrize("server", ["move", "neither"], indirect=True)
def test_mark_read_marks_only_what_is_junked_and_undo_clears_it(mailbox, sorter):
    sorter.configure(mark_read=True)
    offer, letter = mailbox.deliver_all([spam(), ham()])
    sorter.run()
    assert copies(mailbox, offer) + copies(mailbox, letter) == [("Junk", [SEEN]), ("INBOX", [])]

    sorter.ok("undo", sorter.id_of(offer))

    assert copies(mailbox, offer) == [("INBOX", [])]


def test_mail_that_was_marked_read_and_then_stays_is_unread_again(mailbox, sorter, proxy):
    sorter.configure(mark_read=True)
    flagged, resumed = mailbox.deliver_all(many(spam, 2))
    interrupt_before("UID MOVE", sorter, proxy)
    mailbox.mark(flagged, FLAGGED)
    sorter.run()
    assert copies(mailbox, flagged) == [("INBOX", [FLAGGED])]
    assert copies(mailbox, resumed) == [("Junk", [SEEN])]

    refused = mailbox.deliver(spam())
    proxy.on_command = refusing("UID MOVE", "TAG NO [OVERQUOTA] Quota exceeded")
    assert sorter("run").code == 1
    assert copies(mailbox, refused) == [("INBOX", [])]


def test_rescue_brings_a_correspondents_authenticated_mail_back_once(mailbox, sorter):
    sorter.configure(rescue=True)
    mailbox.deliver(ham(sender="you@home.example", to=FRIEND), "Sent")
    sorter.run()
    passed = authentication("pass")
    letter = mailbox.deliver(ham(sender=FRIEND, on_top=passed), "Junk")
    left = [
        mailbox.deliver(ham(sender=FRIEND), "Junk"),
        mailbox.deliver(ham(sender=FRIEND, on_top=authentication("fail")), "Junk"),
        mailbox.deliver(ham(sender=FRIEND, on_top=passed), "Junk", [SEEN]),
        mailbox.deliver(ham(sender=FRIEND, on_top=passed), "Junk", days_ago=9),
        mailbox.deliver(ham(on_top=passed), "Junk"),
    ]
    sorter.run()
    sorter.run()
    assert (mailbox.folder_of(letter), sorter.label(letter)) == ("INBOX", None)
    assert {mailbox.folder_of(each) for each in left} == {"Junk"}

    mailbox.mark(letter, SEEN)  # unread, it may have been another filter that put it back
    mailbox.drag(letter, to="Junk")
    sorter.run()
    assert (mailbox.folder_of(letter), sorter.label(letter)) == ("Junk", "verdict spam")


def test_nothing_leaves_junk_unless_rescue_is_set(mailbox, sorter):
    sorter.configure(allow=FRIEND)
    letter = mailbox.deliver(ham(sender=FRIEND, on_top=authentication("pass")), "Junk")

    assert sorter.json("run")[0]["new"] == 0
    assert mailbox.folder_of(letter) == "Junk"


def test_contacts_are_correspondents_and_are_read_again_when_changed(mailbox, sorter):
    def where_it_goes():
        offer = mailbox.deliver(spam(sender=FRIEND))
        return sorter.run("-v").err, mailbox.folder_of(offer)

    card = "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:A\r\nEMAIL:{}\r\nEND:VCARD\r\n"
    book = sorter.folder / "people.vcf"
    sorter.configure(contacts=book.name)
    book.write_text(card.format(FRIEND))
    assert where_it_goes() == ("", "INBOX")
    assert sorter.json("allow")[0]["protected"] == [FRIEND]

    book.write_text("name,address\n")
    warning, folder = where_it_goes()
    assert ("people.vcf" in warning, folder) == (True, "INBOX")

    book.write_text(card.format("other@pals.example"))
    assert where_it_goes() == ("", "Junk")


def test_log_and_explain_say_when_a_forgery_overrides_allow(mailbox, sorter):
    sorter.configure(allow="pals.example")
    offer = mailbox.deliver(spam(sender=FRIEND, on_top=authentication("fail")))
    sorter.run()

    for printed in (sorter.ok("log"), sorter.ok("explain", sorter.id_of(offer))):
        assert "on the allow list, but this message is forged" in printed.out


@pytest.mark.usefixtures("unsure")
def test_a_slash_around_a_folders_name_does_no_harm(mailbox, sorter):
    sorter.configure(unsure="/Maybe/")
    close = mailbox.deliver(spam())

    assert sorter.run("-v").err == ""
    assert mailbox.folder_of(close) == "Maybe"


@pytest.mark.usefixtures("unsure")
def test_a_folder_that_is_made_and_then_not_listed_is_named(sorter, proxy):
    proxy.on_command = refusing("CREATE", "TAG OK Done")

    assert "does not list 'Maybe'" in sorter.run().err
