"""The kind of a message, and the fitting of its weights."""

import pytest

from imapsort.learn.classifiers import NAMES, Kind, Recipe, create
from imapsort.learn.kind import kinds_of
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from tests.support import mail, shop
from training import kinds

QUESTION = {"subject": "A question", "body": "Hi, could you tell me if this works for you? Ann"}
LIST = "List-Id: <bees.example>\r\nList-Post: <mailto:bees@example.org>\r\nList-Unsubscribe: <x>"


def kinds_in(raw):
    return kinds_of(read(raw).message)


@pytest.mark.parametrize("notice", shop.NOTICES)
def test_a_notice_sent_like_the_shop_s_offers_is_not_surely_a_mailing(notice):
    assert not kinds_in(shop.sent(*notice)).is_surely_mailing


@pytest.mark.parametrize("offer", shop.OFFERS)
def test_an_offer_is_a_mailing_whatever_it_claims(offer):
    assert kinds_in(shop.sent(*offer)).is_surely_mailing
    assert kinds_in(shop.sent(*offer, In_Reply_To="<1@alder.example>")).is_surely_mailing
    assert kinds_in(shop.sent(*offer, List_Post="<mailto:a@alder.example>")).may_be_mailing


@pytest.mark.parametrize(
    ("on_top", "kind"),
    [("Cc: a@b", Kind.LETTER), ("List-Unsubscribe: <x>", Kind.LETTER), (LIST, Kind.POST)],
)
def test_a_person_s_words_are_a_letter_unless_they_go_to_a_list(on_top, kind):
    assert kinds_in(mail.ham(on_top=on_top, **QUESTION)).likeliest is kind


@pytest.mark.parametrize("text", ["", "語" * 5000, "\ud800", "a" * 5000, "0" * 9])
def test_odd_text_gets_probabilities_and_is_no_mailing(text):
    found = kinds_of(Message(text=text))

    assert sum(found) == pytest.approx(1)
    assert not found.is_surely_mailing


@pytest.mark.parametrize("name", NAMES)
def test_every_classifier_names_the_kind(name):
    [opinion] = create(Recipe(name)).assess([read(shop.sent(*shop.OFFERS[0])).message])

    assert opinion.kinds.is_surely_mailing


def test_a_fit_learns_the_words_of_each_kind():
    words = {Kind.LETTER: "apple", Kind.NOTICE: "birch", Kind.POST: "apple", Kind.MAILING: "cedar"}
    examples = [kinds.Example(kind, "", kind, Message(text=word)) for kind, word in words.items()]

    weights = kinds.fit(examples * 20, examples)

    for kind in (Kind.NOTICE, Kind.MAILING):
        assert kinds_of(Message(text=words[kind]), weights).likeliest is kind
