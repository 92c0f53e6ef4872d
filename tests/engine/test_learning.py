"""How what the user does becomes labels, on Dovecot."""

import shutil

import pytest

from tests.support import servers
from tests.support.mail import ham, many, spam
from tests.support.mailbox import ANSWERED, DELETED, SEEN


def test_the_user_can_change_their_mind_again_and_again(mailbox, sorter):
    offer = mailbox.deliver(spam())
    sorter.run()
    for folder, label in [("INBOX", "ham"), ("Junk", "spam"), ("Archive", "ham")] * 2:
        if mailbox.folder_of(offer) == "Archive":
            mailbox.drag(offer, to="Junk")
            sorter.run()
        mailbox.drag(offer, to=folder)
        sorter.run()
        assert (mailbox.folder_of(offer), sorter.label(offer)) == (folder, f"verdict {label}")
    assert sorter.examples() == {"ham": 51, "spam": 20}


def test_a_rescue_by_way_of_trash_counts(mailbox, sorter):
    offer = mailbox.deliver(spam())
    sorter.run()
    for folder in ("Trash", "INBOX"):
        mailbox.drag(offer, to=folder)
        sorter.run()

    assert (mailbox.folder_of(offer), sorter.label(offer)) == ("INBOX", "verdict ham")


def test_a_sender_cannot_reuse_a_rescued_messages_key(mailbox, sorter):
    sorter.configure(block=["prize.example"])
    offer = mailbox.deliver(spam(sender="a@prize.example"))
    sorter.run()
    mailbox.drag(offer, to="INBOX")
    sorter.run()

    mailbox.deliver(offer.replace(b" id ", b" id 2", 1))
    sorter.run()

    assert mailbox.folders_of(offer) == ["INBOX", "Junk"]


def test_a_uidvalidity_reset_changes_no_label_and_moves_nothing(mailbox, sorter):
    rescued, ours, both = mailbox.deliver_all(many(spam, 3))
    sorter.run()
    mailbox.drag(rescued, to="INBOX")
    mailbox.copy(both, to="INBOX")
    sorter.run()
    before = mailbox.snapshot(), sorter.examples()

    mailbox.close()
    for folder in ("Junk", "INBOX"):
        servers.reset_uidvalidity(mailbox.server, mailbox.user, folder, 4242)
    mailbox.connect()
    sorter.run()

    assert (mailbox.snapshot(), sorter.examples()) == before
    assert [sorter.label(each) for each in (rescued, ours, both)] == [
        "verdict ham",
        None,
        None,
    ]


def test_a_server_rules_copy_neither_excuses_spam_nor_rescues_it(mailbox, sorter):
    offer = mailbox.deliver(mailbox.deliver(spam(), "Archive", [SEEN]))
    sorter.run()
    mailbox.create("Copies")
    mailbox.drag(offer, to="Copies", folder="Archive")
    sorter.run()

    assert (mailbox.folders_of(offer), sorter.label(offer)) == (["Copies", "Junk"], None)

    mailbox.purge("Junk")
    sorter.run()
    mailbox.rename("Copies", to="Old copies")
    sorter.run()
    assert sorter.label(offer) is None


def test_both_copies_of_spam_delivered_twice_are_moved(mailbox, sorter):
    offer = mailbox.deliver(mailbox.deliver(spam()))

    sorter.run()

    assert mailbox.folders_of(offer) == ["Junk", "Junk"]


def test_opened_spam_is_no_ham_even_if_it_is_answered(mailbox, sorter):
    offer = mailbox.deliver(spam(), flags=[SEEN])
    sorter.run()
    assert sorter.label(offer) is None

    mailbox.mark(offer, ANSWERED)
    sorter.run()
    assert sorter.label(offer) is None


def test_mail_left_unread_for_a_week_is_ham_unless_plainly_spam(mailbox, sorter):
    letter, filed = mailbox.deliver(ham()), mailbox.deliver(ham(), "Archive")
    offer, deleted = mailbox.deliver(spam(), days_ago=2.9), mailbox.deliver(ham())
    sorter.run()
    mailbox.delete(deleted)

    labels = []
    for sorter.days_ahead in (6, 7.1):
        sorter.run()
        labels.append([sorter.label(each) for each in (letter, filed, offer, deleted)])

    assert labels == [[None] * 4, ["guessed ham", "guessed ham", None, None]]


def test_old_unread_spam_is_not_learned_as_ham_on_the_first_pass(mailbox, untrained):
    mailbox.fill()
    offer, letter = mailbox.deliver_all([spam(), ham()], days_ago=10)

    untrained.run()

    assert [untrained.label(each) for each in (offer, letter)] == [None, "guessed ham"]


def test_trash_is_ham_only_while_ham_is_short(mailbox, untrained):
    junked = mailbox.fill(hams=10)[0]
    untrained.run()
    mailbox.mark(junked, SEEN)
    mailbox.drag(junked, to="Trash")
    mailbox.deliver_all(many(ham, 45), "Trash", [SEEN])
    mailbox.deliver(ham(), "Trash")
    untrained.run()
    assert untrained.examples() == {"ham": 55, "spam": 20}

    mailbox.deliver(ham(), "Trash", [SEEN])
    untrained.run()
    assert untrained.examples() == {"ham": 55, "spam": 20}


def test_junk_keywords_are_no_verdict(mailbox, sorter):
    letter, offer = (
        mailbox.deliver(ham(), flags=["$Junk"]),
        mailbox.deliver(spam(), flags=["NonJunk"]),
    )

    sorter.run()

    assert [mailbox.folder_of(each) for each in (letter, offer)] == ["INBOX", "Junk"]
    assert sorter.examples() == {"ham": 50, "spam": 20}


def test_mail_marked_deleted_is_absent_until_it_is_undeleted(mailbox, sorter):
    offer = mailbox.deliver(spam(), "Junk", [DELETED])
    sorter.run()
    assert sorter.label(offer) is None

    mailbox.client.remove_flags(list(mailbox.contents("Junk")), [DELETED])
    sorter.run()
    assert sorter.label(offer) == "guessed spam"


@pytest.mark.parametrize("way", ["rename", "drag_all"])
def test_junk_that_turns_up_elsewhere_in_bulk_gets_no_label_now_or_later(mailbox, sorter, way):
    ours = mailbox.deliver(spam())
    sorter.run()
    unseen = mailbox.deliver(spam(), "Junk", [SEEN, ANSWERED])
    if way == "drag_all":
        mailbox.create("Old")
    getattr(mailbox, way)("Junk", to="Old")
    sorter.run()
    mailbox.drag(ours, to="INBOX")
    sorter.days_ahead = 8
    sorter.run()

    assert sorter.examples() == {"ham": 50, "spam": 20}
    assert [mailbox.folder_of(each) for each in (ours, unseen)] == ["INBOX", "Old"]


def test_an_inbox_dropped_into_junk_and_taken_back_does_not_stay_spam(mailbox, sorter):
    mailbox.purge("Junk")
    for source, target in [("INBOX", "Junk"), ("Junk", "INBOX")]:
        mailbox.drag_all(source, to=target)
        sorter.run()

    assert sorter.examples()["spam"] == 20


def test_further_junk_folders_are_never_ham(mailbox, sorter):
    for folder in ("Spam", "Quarantine", "Phishing", "Junk/2025", "Drafts"):
        mailbox.create(folder)
        mailbox.deliver(spam(), folder, [SEEN, ANSWERED])

    sorter.run()

    assert sorter.examples() == {"ham": 50, "spam": 21}


def test_renaming_an_ignored_folder_is_no_rescue(mailbox, sorter):
    offer = mailbox.deliver(spam(), "Junk")
    mailbox.create("Old spam")
    sorter.run()
    mailbox.drag(offer, to="Old spam")
    sorter.run()

    mailbox.rename("Old spam", to="Evidence")
    sorter.run()

    assert sorter.label(offer) == "guessed spam"


def test_deleting_the_state_file_moves_no_mail(mailbox, sorter):
    offer = mailbox.deliver(spam())
    sorter.database.unlink()

    sorter.run()
    sorter.run()

    assert mailbox.folder_of(offer) == "INBOX"


def test_pointing_an_account_at_another_mailbox_reads_it_afresh(mailbox, sorter):
    server, moved_user = mailbox.server, mailbox.server.new_user()
    offer = mailbox.deliver(spam())
    sorter.run()
    shutil.copytree(
        server.maildir(mailbox.user), server.maildir(moved_user), copy_function=shutil.copy2
    )
    for path in [server.maildir(moved_user).parent, *server.maildir(moved_user).parent.rglob("*")]:
        shutil.chown(path, servers.MAIL_OWNER.pw_uid, servers.MAIL_OWNER.pw_gid)
    sorter.configure(username=moved_user)

    sorter.run()

    assert (sorter.examples(), sorter.label(offer)) == ({"ham": 50, "spam": 20}, None)
