"""Correspondents, and the allow and block lists."""

import pytest

from tests.support.mail import authentication, ham, many, spam
from tests.support.mailbox import SEEN, message_id

FRIEND, ME = "friend@pals.example", "you@home.example"


@pytest.fixture
def where_it_goes(mailbox, sorter):
    def deliver_and_sort(raw):
        mailbox.deliver(raw)
        sorter.run()
        return mailbox.folder_of(raw)

    mailbox.deliver(ham(sender=ME, to=f"A Friend <{FRIEND.upper()}>, {ME}"), "Sent")
    sorter.run()
    return deliver_and_sort


def test_someone_written_to_is_not_junked_unless_forged(where_it_goes):
    assert where_it_goes(spam(sender=FRIEND)) == "INBOX"
    assert where_it_goes(spam(sender=FRIEND, on_top=authentication("fail"))) == "Junk"


@pytest.mark.parametrize("sender", [ME, f'"{FRIEND}" <a@bad.example>', f"a@bad.example ({FRIEND})"])
def test_ones_own_address_or_a_friends_name_earns_nothing(where_it_goes, sender):
    assert where_it_goes(spam(sender=sender)) == "Junk"


def test_a_friends_mail_filed_in_sent_does_not_make_their_address_ours(mailbox, where_it_goes):
    mailbox.deliver(ham(sender=FRIEND, to="list@pals.example"), "Sent")

    assert where_it_goes(spam(sender=FRIEND)) == "INBOX"


def test_a_rescue_protects_its_sender_after_the_excerpt_has_gone(mailbox, sorter, where_it_goes):
    first = spam(sender="shop@loud.example")
    assert where_it_goes(first) == "Junk"
    sorter.ok("forget", sorter.id_of(first))

    mailbox.drag(first, to="INBOX")

    assert where_it_goes(spam(sender="shop@loud.example")) == "INBOX"


def test_a_rescue_protects_its_sender_in_the_same_pass(mailbox, sorter):
    first = mailbox.deliver(spam(sender="shop@loud.example"))
    sorter.run()
    mailbox.drag(first, to="INBOX")
    following = mailbox.deliver_all(many(spam, 5, sender="shop@loud.example"))

    sorter.run()

    assert {mailbox.folder_of(each) for each in following} == {"INBOX"}


@pytest.mark.parametrize(
    ("header", "expected"),
    [(authentication("pass"), ["Junk", "Junk"]), ("", ["INBOX", "Junk"])],
)
def test_junking_a_correspondent_ends_their_protection(mailbox, where_it_goes, header, expected):
    unwanted = many(spam, 2, sender=FRIEND, on_top=header)
    assert [where_it_goes(each) for each in unwanted] == ["INBOX", "INBOX"]
    results = []
    for each in unwanted:
        mailbox.drag(each, to="Junk")
        results.append(where_it_goes(spam(sender=FRIEND)))
    assert results == expected

    mailbox.deliver(ham(sender=ME, to=FRIEND), "Sent")
    assert where_it_goes(spam(sender=FRIEND)) == "INBOX"


def test_a_correspondent_junked_by_the_provider_is_not_learned_as_spam(
    mailbox, sorter, where_it_goes
):
    letter = mailbox.deliver(ham(sender=FRIEND), "Junk")

    sorter.run()

    assert sorter.label(letter) is None


@pytest.mark.parametrize(
    ("make", "sender", "header", "expected"),
    [
        (spam, "news@mail.shop.example", "", "INBOX"),
        (spam, "news@notshop.example", "", "Junk"),
        (spam, "news@shop.example", authentication("fail"), "Junk"),
        (ham, "ads@shop.example", "", "Junk"),
        (ham, "anyone@bad.example", "", "Junk"),
        (spam, "saint@bad.example", "", "INBOX"),
    ],
)
def test_the_more_specific_list_entry_wins(sorter, where_it_goes, make, sender, header, expected):
    sorter.configure(
        allow=["Shop.example", "saint@bad.example"], block=["@bad.example", "ads@shop.example"]
    )

    assert where_it_goes(make(sender=sender, on_top=header)) == expected


def test_a_listed_domain_with_accents_matches_its_punycode(sorter, where_it_goes):
    sorter.ok("allow", "kai@bücher.example", "bank.example")
    sorter.ok("block", "straße.example")

    assert where_it_goes(spam(sender="kai@xn--bcher-kva.example")) == "INBOX"
    assert where_it_goes(ham(sender="a@post.xn--strae-oqa.example")) == "Junk"
    assert where_it_goes(spam(sender="a@xn--bank-.example")) == "Junk"


def test_an_entry_covers_every_spelling_of_its_address(sorter, where_it_goes):
    (sorter.folder / "book.vcf").write_text("BEGIN:VCARD\nEMAIL:Bo.Roy@gmail.com\nEND:VCARD\n")
    block = ["c.y@gmail.com", "store+1@shops.example"]
    sorter.configure(allow=["ann.lee@gmail.com"], block=block, contacts="book.vcf")

    assert where_it_goes(spam(sender="annlee+x@googlemail.com")) == "INBOX"
    assert where_it_goes(spam(sender="b.o.roy+x@googlemail.com")) == "INBOX"
    assert where_it_goes(ham(sender="cy+x@gmail.com")) == "Junk"
    assert where_it_goes(ham(sender="store+2@shops.example")) == "INBOX"


def test_an_alias_on_the_users_own_card_is_no_correspondent(sorter, where_it_goes):
    card = f"BEGIN:VCARD\nEMAIL:{ME}\nEMAIL:alias@club.example\nEND:VCARD\n"
    (sorter.folder / "book.vcf").write_text(card)
    sorter.configure(contacts="book.vcf")

    assert where_it_goes(spam(sender="alias@club.example")) == "Junk"


@pytest.mark.parametrize("header", ["In-Reply-To: {}", "X-Mailer: one that keeps no threads"])
def test_answering_junked_mail_protects_nobody_but_a_letter_does(mailbox, where_it_goes, header):
    shop = "shop@loud.example"
    junked = spam(sender=shop, subject="Your order")
    assert where_it_goes(junked) == "Junk"

    header = header.format(message_id(junked).decode())
    mailbox.deliver(ham(sender=ME, to=shop, subject="Re: Your order", on_top=header), "Sent")
    assert where_it_goes(spam(sender=shop)) == "Junk"

    mailbox.deliver(ham(sender=ME, to=shop, subject="A question"), "Sent")
    assert where_it_goes(spam(sender=shop)) == "INBOX"


def test_writing_to_a_group_protects_none_of_those_who_post_to_it(mailbox, where_it_goes):
    mailbox.deliver(ham(sender=ME, to="talk@club.example"), "Sent")

    assert where_it_goes(spam(sender="Al via Talk <talk@club.example>")) == "Junk"


def test_a_rescue_behind_a_forwarder_protects_only_that_party(mailbox, where_it_goes):
    def forwarded(party):
        return spam(sender="relay@forwarder.example", on_top=f"Reply-To: {party}")

    first = forwarded("shop@loud.example")
    assert where_it_goes(first) == "Junk"
    mailbox.drag(first, to="INBOX")

    assert where_it_goes(forwarded("shop@loud.example")) == "INBOX"
    assert where_it_goes(forwarded("other@bad.example")) == "Junk"


@pytest.mark.parametrize(("target", "is_protected"), [("Archive", False), ("INBOX", True)])
def test_archiving_the_unsure_folder_protects_nobody(mailbox, sorter, target, is_protected):
    sorter.configure(unsure="Unsure")
    sorter.run()
    close_call = mailbox.deliver(spam(sender="shop@loud.example"), "Unsure")
    sorter.run()

    mailbox.drag(close_call, to=target)
    sorter.run()

    assert ("shop@loud.example" in sorter.ok("allow").out) is is_protected


def test_junking_a_friends_one_phish_or_forgeries_leaves_them_protected(mailbox, where_it_goes):
    proof = authentication("pass")
    mailbox.deliver(ham(sender=FRIEND, on_top=proof), flags=[SEEN])
    forgery = mailbox.deliver(spam(sender=FRIEND))
    phish = spam(sender=FRIEND, on_top=proof)
    where_it_goes(phish)

    mailbox.drag(phish, to="Junk")
    mailbox.drag(forgery, to="Junk")

    assert where_it_goes(spam(sender=FRIEND, on_top=proof)) == "INBOX"
