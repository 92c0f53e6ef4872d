"""Who speaks. The mail is model-written."""

import pytest

from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Authenticity, Message
from imapsort.mail.reader import read

BULK = "List-Unsubscribe: <https://out.example/u>"
LIST = "List-Post: <mailto:talk@club.example>"


def speaker(headers, authenticity=Authenticity.AUTHENTIC):
    raw = f"From: {headers}\nSubject: Hello\n\nText".replace(" | ", "\n")
    return speaker_of(read(raw.encode()).message._replace(authenticity=authenticity))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann <ann.lee@gmail.com>", "A. Lee <AnnLee+club@googlemail.com>"),
        ("info@xn--bcher-kva.example", "info@bücher.example"),
        ("Ann Lee <al@firm.example>", "Ann Lee <al@firm.example> | Reply-To: home@gmail.com"),
        ("Bo <b7@firm.example>", f"Bo <b7@firm.example> | {LIST} | Reply-To: talk@club.example"),
        ("Loom <news1@e1.loom.example>", "Loom Deals <news27@e4.loom.example>"),
        ("Daily Wins <a81f@out.example>", "Daily Wins <c07d@out.example>"),
        ("Loom <hi@loom.example>", "Loom <hi@loom.example> | Reply-To: help@loom.desk.example"),
        (f"Loom <hi@loom.example> | {BULK}", f"Loom <hi@loom.example> | {BULK} | Reply-To: a@b.cz"),
        (
            f"Slow Food <slow@substack.com> | {BULK} | Reply-To: reply+1a@mg1.substack.com",
            f"Slow Food <slow+recipes@substack.com> | {BULK} | Reply-To: reply+2b@mg2.substack.com",
        ),
        (
            "Grace Obi <grace@spam.example> | Reply-To: funds1@gmail.com",
            "Grace Obi <grace@spam.example> | Reply-To: funds2@outlook.com",
        ),
        (
            f"Prize Desk <info@spam.example> | {BULK} | Reply-To: funds1@gmail.com",
            f"Prize Desk <info@spam.example> | {BULK} | Reply-To: funds2@outlook.com",
        ),
    ],
)
def test_one_speaker_has_one_key(one, other):
    assert speaker(one).key == speaker(other).key
    assert not speaker(other).is_carried


@pytest.mark.parametrize(
    "template",
    [
        "{name} <no-reply@forwarder.example> | Reply-To: {address}",
        "Website <www@bakery.example> | Reply-To: {name} <{address}>",
        "Inkwell <sign@inkwell.example> | Reply-To: {name} <{address}>",
        "{name} via Inkwell <sign@inkwell.example>",
        "{name} <talk@club.example> | " + LIST,
        "{name} <talk@club.example> | To: talk@club.example | Reply-To: {address}",
        "Docusign <dse@docusign.net> | Reply-To: {address}",
    ],
)
def test_an_address_may_speak_for_many(template):
    ann = speaker(template.format(name="Ann Lee", address="ann1@gmail.com"))
    bob = speaker(template.format(name="Bob Roy", address="ann2@gmail.com"))

    assert ann.key not in (bob.key, "ann1@gmail.com")
    assert (ann.is_carried, ann.is_whole_service, ann.site) == (True, False, "")


def test_a_service_that_names_nobody_is_known_by_the_list():
    assert speaker("PayPal <service@paypal.com>").is_whole_service
    assert not speaker(f"PayPal <offers@mail.paypal.com> | {BULK}").is_carried
    assert not speaker("Ann Lee <ann.lee@paypal.com>").is_carried


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann Lee <ann1@post.example>", "Ann Lee <ann2@post.example>"),
        ("Ann Lee <s1001@uni.example>", "Bob Roy <s1002@uni.example>"),
        ("me+ann=a.example@addy.io", "me+bob=b.example@addy.io"),
        ("noreply@app1.firebaseapp.com", "noreply@app2.firebaseapp.com"),
    ],
)
def test_neighbours_are_strangers(one, other):
    assert speaker(one).key != speaker(other).key


def test_numbered_addresses_are_one_only_if_their_domain_vouches_for_them():
    proven = speaker("Loom <news1@loom.example>")

    assert speaker("Loom <news2@loom.example>", Authenticity.UNKNOWN).key != proven.key


def test_a_form_without_reply_to_speaks_for_each_visitor():
    def filled_in(address):
        text = f"Name: Jo Email: {address} What are your rates?"
        return speaker_of(
            Message((("from", "Website <info@host.example>"),), text, sender="info@host.example")
        )

    assert filled_in("jo@a.example").key != filled_in("al@b.example").key
    assert filled_in("jo@a.example").is_carried
