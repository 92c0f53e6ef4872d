import pytest

from imapsort.learn import lists
from imapsort.learn.speaker.facts import AGREEMENTS, Fact, counted
from imapsort.learn.speaker.observation import observe
from imapsort.mail.reader import read
from tests.support.mail import authentication


def facts(sender, body="Hello there", *headers, result="pass", subject="Hello"):
    lines = [authentication(result), f"From: {sender}", f"Subject: {subject}", *headers, "", body]
    return observe(read("\r\n".join(lines).encode()).message)


def page(sender, html, *headers, **options):
    return facts(sender, html, "Content-Type: text/html; charset=utf-8", *headers, **options)


def for_spam(found):
    return {fact for fact in found if fact.expected > 0}


@pytest.mark.parametrize(
    ("sender", "fact", "about"),
    [
        ("PayPal Support <a@corner.example>", Fact.BORROWED_NAME, "PayPal"),
        ("Crédit Agricole <a@corner.example>", Fact.BORROWED_NAME, "Crédit Agricole"),
        ("Apple Billing <a@icloud.com>", Fact.BORROWED_NAME, "Apple"),
        ("UPS <a@corner.example>", Fact.BORROWED_NAME, "UPS"),
        ("三井住友カード <a@corner.example>", Fact.BRAND_IN_NAME, "三井住友"),
        ("WaImart <a@corner.example>", Fact.DISGUISED_BRAND, "Walmart"),
        ("a@paypa1.com", Fact.LOOKALIKE_DOMAIN, "PayPal"),
        ("a@rnicrosoft.com", Fact.LOOKALIKE_DOMAIN, "Microsoft"),
        ("a@netflixbilling.com", Fact.LOOKALIKE_DOMAIN, "Netflix"),
        ("a@paypal.com.corner.example", Fact.LOOKALIKE_DOMAIN, "PayPal"),
        ("a@" + "p\u0430ypal.com".encode("idna").decode(), Fact.LOOKALIKE_DOMAIN, "PayPal"),
        ("a@corner.top", Fact.ABUSED_ENDING, "corner.top"),
        ("a@corner.firebaseapp.com", Fact.HOSTED_SENDER, ""),
        ("a@xkqvbzrt.example", Fact.RANDOM_DOMAIN, ""),
        ("Account Security <a@gmail.com>", Fact.DESK_AT_OPEN_PROVIDER, ""),
        ("Bäckerei Krüger <info@kruger-brot.example>", Fact.NAME_IN_DOMAIN, ""),
        ("Amazon <a@mail.amazon.com>", Fact.WELL_KNOWN, "amazon.com"),
        ("PayPal <service@paypal.com>", Fact.SERVICE, "paypal.com"),
        ("Jira <jira@corner.atlassian.net>", Fact.SERVICE, "atlassian.net"),
        ("PayPal <service@paypal.com.de>", Fact.LOOKALIKE_DOMAIN, "PayPal"),
    ],
)
def test_the_from_line_shows(sender, fact, about):
    assert facts(sender)[fact] == about


@pytest.mark.parametrize(
    "sender",
    [
        "Ana <aperez@gmail.com>",
        "Chase Miller <cmiller@office.example>",
        "Sue McAfee <sue@office.example>",
        "Al Wu <awu@office.example>",
        "Grzegorz Szczepański <grzegorz.szczepanski@wp.pl>",
        "Hans Hirschsprung <hirschsprung@web.de>",
        "李文 <381927465@qq.com>",
        "Zélie <zelie@office.example>",
        "Antal Kiss <antal@office.example>",
        "Amazon <a@amazon.co.jp>",
        "iCloud <noreply@insideicloud.icloud.com>",
        "Sparkasse Lindach <info@sparkasse-lindach.de>",
        "HMRC <noreply@notifications.service.gov.uk>",
        "PayPal <service_at_paypal_com_k2x9q7w4_81f3a2c9@icloud.com>",
    ],
)
def test_nothing_is_held_against(sender):
    assert for_spam(facts(sender)) <= ({Fact.UNRELATED_NAME} if "gov.uk" in sender else set())


@pytest.mark.parametrize(
    ("sender", "result"),
    [
        ("a@chase.com", "fail"),
        ("a@chase.com", "none"),
        ("a@chase.gg", "pass"),
        ("a@chase.de", "pass"),
        ("a@telstra.com", "pass"),
        ("a@poste.it", "pass"),
        ("a@gmail.com", "pass"),
    ],
)
def test_a_site_is_well_known_only_if_authenticated_and_closed_to_others(sender, result):
    assert Fact.WELL_KNOWN not in facts(sender, result=result)


@pytest.mark.parametrize(
    ("domain", "result", "agrees"),
    [
        ("corner.example", "pass", True),
        ("corner.example", "fail", False),
        ("paypal-corner.example", "pass", False),
    ],
)
def test_an_impostor_gains_nothing_by_agreeing_with_its_domain(domain, result, agrees):
    html = f'<a href="https://{domain}/">PayPal Corner</a>'

    found = page(f"Corner <a@{domain}>", html, result=result)

    assert any(fact.topic in AGREEMENTS for fact in found) is agrees


@pytest.mark.parametrize(
    ("target", "fact"),
    [
        ("https://www.corner.example/a", Fact.LINKS_HOME),
        ("https://corner.example@elsewhere.example/", Fact.LINKS_ELSEWHERE),
        ("https://u1.ct.sendgrid.net/a", Fact.LINKS_HOME),
        ("https://bit.ly/a", Fact.SHORTENED_LINK),
        ("https://storage.googleapis.com/a", Fact.HOSTED_LINK),
    ],
)
def test_a_link_shows(target, fact):
    assert fact in page("a@corner.example", f'<a href="{target}">Look</a>')


@pytest.mark.parametrize(
    ("body", "is_signed"),
    [("Yours, Café Müller", True), ("See https://www.cafemuller.example/a", False)],
)
def test_a_signature_names_the_domain_and_a_link_does_not(body, is_signed):
    assert (Fact.SIGNED_AS_DOMAIN in facts("a@cafemuller.example", body)) is is_signed


@pytest.mark.parametrize(("reply_to", "holds"), [("b@gmail.com", True), ("a@gmail.com", False)])
def test_replies_to_another_free_account_are_noticed(reply_to, holds):
    found = facts("a@gmail.com", "Hello", f"Reply-To: {reply_to}")

    assert (Fact.REPLY_TO_OPEN_PROVIDER in found) is holds


@pytest.mark.parametrize("subject", ["Tack för att du kom", "Dwa dni temu"])
def test_an_everyday_word_is_no_brand(subject):
    assert not for_spam(facts("a@corner.example", subject=subject))


def test_facts_that_say_one_thing_count_once():
    found = facts("Netflix Billing <a@corner.example>", "© 2026 Netflix", subject="Netflix")

    assert len(for_spam(found)) > 2
    assert for_spam(counted(found)) == {Fact.BORROWED_NAME}


def test_mail_without_headers_shows_nothing():
    assert observe(read(b"\r\nSee https://a.example/ soon").message) == {}


@pytest.mark.parametrize(
    ("site", "is_listed"),
    [
        ("shop.com", True),
        ("shop.de", True),
        ("shop.co.uk", True),
        ("shop.top", False),
        ("shop.cc", False),
        ("shop.my.id", False),
    ],
)
def test_a_star_stands_for_com_and_countries(site, is_listed):
    assert (site in lists.Sites(frozenset(["shop.*"]))) is is_listed
