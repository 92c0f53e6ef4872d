import random
from email.utils import parseaddr
from functools import partial

import pytest
from imapsort.learn.streams import Streams, overruled

from imapsort.demo import samples
from imapsort.mail.message import Authenticity
from imapsort.mail.reader import read
from tests.learn.made_up import dragged, in_junk, kept, message, rescued, sentence, vocabulary
from tests.support.mail import SEED_OFFER

FOOTER = "Sent to you by The Shop of 1 High Street. To get no more of it, unsubscribe in a click."
WAY_OUT = {"list_unsubscribe": "<https://shop.example/out>"}


class Shop:
    def __init__(self, mailing_headers=WAY_OUT, receipt_headers=None):
        self.chance = random.Random(1)
        self._mailing_headers, self._receipt_headers = mailing_headers, receipt_headers or {}

    def mailings(self, number, **fields):
        return [
            self._mail(
                sentence(self.chance, length=5),
                sentence(self.chance),
                self._mailing_headers | fields,
            )
            for _ in range(number)
        ]

    def receipts(
        self, number, subject="Your receipt", text="You paid {} for the goods in the box."
    ):
        texts = [text.format(self.chance.randrange(99)) for _ in range(number)]
        return [self._mail(subject, each, self._receipt_headers) for each in texts]

    def resets(self, number):
        return self.receipts(number, "Reset your password", "Use the link in {} minutes or less.")

    def _mail(self, subject, text, fields):
        fields = {"sender": "hello@shop.example"} | fields
        return message(subject, f"{text} {FOOTER}", **fields)


def is_unwanted(message, history):
    return Streams(history).is_unwanted(message)


@pytest.fixture(
    params=[(WAY_OUT, {}), (WAY_OUT, WAY_OUT), ({}, {})], ids=["one", "both", "neither"]
)
def shop(request):
    """By which of its mailings and receipts have a List-Unsubscribe header."""
    return Shop(*request.param)


def unwanted(messages, history):
    return sum(map(Streams(history).is_unwanted, messages))


@pytest.mark.parametrize("read_before", [0, 3, 55])
def test_two_drags_end_the_mailings_and_leave_the_rest(shop, read_before):
    history = kept(shop.mailings(read_before)) + dragged(shop.mailings(2))

    assert unwanted(shop.mailings(30), history) == 30
    assert unwanted(shop.receipts(5) + shop.resets(5), history) == 0


def test_one_drag_ends_only_copies_of_that_mailing(shop):
    (junked,) = shop.mailings(1)
    history = kept(shop.mailings(20)) + dragged([junked])

    assert is_unwanted(junked, history)
    assert unwanted(shop.mailings(10), history) == 0


def test_receipts_in_any_language_stay_once_one_was_kept(shop):
    finnish = (
        "Kuitti ostoksesta",
        "Kiitos, se on nyt maksettu ja {} euroa on veloitettu. Se on jo tiellä.",
    )
    history = kept(shop.mailings(30) + shop.receipts(2, *finnish)) + dragged(shop.mailings(2))
    history += rescued(shop.receipts(1, *finnish))

    assert unwanted(shop.receipts(5, *finnish), history) == 0
    assert unwanted(shop.mailings(10), history) == 10


def test_rescuing_a_receipt_does_not_let_the_mailings_back(shop):
    history = dragged(shop.mailings(2)) + rescued(shop.receipts(1))

    assert unwanted(shop.mailings(10), history) == 10


def test_the_newer_verdict_wins(shop):
    history = dragged(shop.mailings(3)) + rescued(shop.mailings(1))
    assert unwanted(shop.mailings(10), history) == 0

    history += dragged(shop.mailings(2))
    assert unwanted(shop.mailings(10), history) == 10


def test_offers_from_a_few_sentences_end_without_any_mark_of_bulk_mail():
    chance = random.Random(0)
    offers = [read(samples.compose(SEED_OFFER, chance)).message for _ in range(80)]
    receipt = message("Your seeds", "They left us by post on Monday.", offers[0].sender)
    history = kept(offers[:50]) + dragged(offers[50:52])

    assert unwanted(offers[52:], history) == 28
    assert not is_unwanted(receipt, history)


@pytest.mark.parametrize("fake", [Authenticity.FORGED, Authenticity.UNKNOWN])
def test_unproven_mail_says_nothing_about_the_real_sender(fake):
    shop = Shop()
    history = dragged(shop.mailings(3, authenticity=fake))

    assert unwanted(shop.mailings(5, authenticity=Authenticity.AUTHENTIC), history) == 0


def sent_as(shop, *senders, **fields):
    """One mailing from each."""
    return [
        shop.mailings(1, sender=parseaddr(each)[1], **{"from": each}, **fields)[0]
        for each in senders
    ]


@pytest.mark.parametrize(
    ("sender", "list_id"),
    [
        ("news-{n}@mail.shop.example", ""),
        ("The Shop <{word}@shop.example>", ""),
        ("{word} at Shop <{word}@{word}.shop.example>", ""),
        ("{word} <{word}@paper.example>", "<weekly.paper.example>"),
        ("The Paper <paper+{word}@substack.com>", "<paper.substack.com>"),
    ],
)
@pytest.mark.parametrize("read_before", [0, 30])
def test_two_drags_end_mailings_from_changing_addresses(shop, sender, list_id, read_before):
    senders = [sender.format(n=n, word=word) for n, word in enumerate(vocabulary("names", 45))]
    mailings = sent_as(shop, *senders, list_id=list_id, authenticity=Authenticity.AUTHENTIC)
    history = kept(mailings[:read_before]) + dragged(mailings[30:32])

    assert unwanted(mailings[35:], history) == 10
    assert unwanted(shop.receipts(5) + shop.resets(5), history) == 0
    assert unwanted(mailings[35:], history + rescued(mailings[32:33])) == 0


@pytest.mark.parametrize(
    ("junked", "other", "list_id"),
    [
        ("news1@gmail.com", "news2@gmail.com", ""),
        ("news1@gmail.com", "news2@gmail.com", "<news.club.example>"),
        ("ann@substack.com", "bob@substack.com", ""),
        ("store+1@t.shopifyemail.com", "store+2@t.shopifyemail.com", ""),
        ("Ann <ann@substack.com>", "Bob <bob@substack.com>", "<all.substack.com>"),
        ("Ann's News <u1@letters.example>", "Bob's News <u2@letters.example>", ""),
        ("Ann via Letters <u1@letters.example>", "Bob via Letters <u2@letters.example>", ""),
        ("Shop <news@shop.example>", "Shop <orders@shop.example>", ""),
        ("Shop <news@sh0p.example>", "Shop <news@shop.example>", "<news.shop.example>"),
    ],
)
def test_ending_one_publisher_ends_no_other(junked, other, list_id):
    shop, fields = Shop(), {"list_id": list_id, "authenticity": Authenticity.AUTHENTIC}
    history = dragged(sent_as(shop, *[junked] * 3, **fields))

    assert unwanted(sent_as(shop, junked, **fields), history) == 1
    assert unwanted(sent_as(shop, other, **fields), history) == 0


def test_a_list_is_ended_at_any_domain_by_drags_on_its_own():
    shop, fields = Shop(), {"list_id": "<news.shop.example>"}
    history = dragged(sent_as(shop, "a@shop.example", "b@shop.example", **fields))

    assert unwanted(sent_as(shop, "c@shop-mail.example", **fields), history) == 1


@pytest.mark.parametrize("fake", [Authenticity.FORGED, Authenticity.UNKNOWN])
def test_unproven_mail_says_nothing_about_the_real_site(fake):
    shop = Shop()
    history = dragged(sent_as(shop, "n1@shop.example", "n2@shop.example", authenticity=fake))
    real = sent_as(shop, "n3@shop.example", authenticity=Authenticity.AUTHENTIC)

    assert unwanted(real, history) == 0


def test_junked_posts_end_no_other_writer_on_the_list():
    club = Shop(WAY_OUT | {"list_id": "<all.club.example>", "list_post": "<mailto:a@club.example>"})
    history = dragged(sent_as(club, "m1@club.example", "m2@club.example"))

    assert unwanted(sent_as(club, "m3@club.example"), history) == 0


def test_a_mailing_that_repeats_a_kept_one_by_chance_is_no_form_letter():
    def offer(chance):
        goods = chance.sample("jackets boots tents socks lamps maps stoves ropes hats".split(), 3)
        subject = chance.choice(["New {} for autumn", "Our best {} and {}", "Meet the new {}"])
        line = chance.choice(["Made for long days out.", "We bring it for free.", "Up the hills!"])
        text = f"Explore our range of {{}}, {{}} and {{}}. {line} {FOOTER}"
        return message(subject.format(*goods), text.format(*goods), **WAY_OUT)

    for chance in map(random.Random, range(60)):
        offers = [offer(chance) for _ in range(42)]

        assert unwanted(offers[32:], kept(offers[:30]) + dragged(offers[30:32])) == 10


def test_another_newsletter_of_the_same_sender_stays():
    shop = Shop()
    history = dragged(shop.mailings(2, list_id="<offers.shop.example>"))

    assert unwanted(shop.mailings(5, list_id="<recipes.shop.example>"), history) == 0


@pytest.mark.parametrize("headers", [WAY_OUT | {"list_post": "<mailto:all@club.example>"}, {}])
@pytest.mark.parametrize("drags", [1, 3])
def test_junked_spam_does_not_end_a_discussion_or_a_friend(headers, drags):
    writer = Shop(headers)
    note = partial(message, sender="hello@shop.example", **headers)
    short = [note("Hi", f"{word} {FOOTER}") for word in ("Yes", "Pills")]
    history = kept(writer.mailings(9) + writer.mailings(3, in_reply_to="<1@club.example>"))
    history += dragged([short[1], *writer.mailings(drags - 1)])

    assert unwanted(writer.mailings(10), history) == 0
    assert not is_unwanted(note("Lunch", f"At one? {FOOTER}"), history)


def test_guesses_yield_to_later_verdicts_on_their_stream():
    shop = Shop()
    mailings, receipts = kept(shop.mailings(100)), kept(shop.receipts(5))
    misfiled = in_junk(shop.receipts(2))
    verdicts = dragged(shop.mailings(2)) + rescued(shop.receipts(1))
    read_later = kept(shop.mailings(1))

    keys = overruled(mailings + receipts + misfiled + verdicts + read_later)

    assert keys == {each.key for each in mailings + misfiled}
