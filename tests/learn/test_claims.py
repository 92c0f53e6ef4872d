"""Honest mail that looks odd, and spam that borrows a trusted form. cases/ is model-written."""

from pathlib import Path

import pytest

from imapsort.learn.classifiers import Caution, Label, Recipe, Ties, create
from tests.learn.test_classifier import message, trained
from tests.support.mail import authentication, spam

CASES = Path(__file__).with_name("cases")
LIMITS = create(Recipe()).thresholds(Caution.BALANCED)


def case(name):
    return message((CASES / f"{name}.eml").read_bytes())


def names(folder):
    return sorted(f"{folder}/{each.stem}" for each in (CASES / folder).iterdir())


@pytest.fixture(scope="module", params=[lambda: create(Recipe()), trained], ids=["new", "trained"])
def model(request):
    return request.param()


@pytest.mark.parametrize("name", names("good"))
def test_odd_good_mail_is_not_junked(model, name):
    assert model.score(case(name)) < LIMITS.junk


@pytest.mark.parametrize("name", names("spam"))
def test_spam_in_a_trusted_form_is_at_least_a_close_call(model, name):
    (opinion,) = model.assess([case(name)], [Ties(bounces_unsent_mail="backscatter" in name)])

    assert opinion.score > LIMITS.unsure


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("spam/group-auto-reply", "list"),
        ("spam/paypal-callback", "passed on to you by"),
        ("spam/cold-follow-up", "the sender's own mail"),
    ],
)
def test_a_list_a_relay_or_a_thread_is_excused_by_good_mail_that_came_by_it(name, reason):
    model, mail = create(Recipe()), case(name)
    earlier = [("message-id", "<c0@trygrowthlane.example>"), *mail.headers]

    def weight():
        return sum(row.weight for row in model.evidence(mail) if reason in row.text)

    assert weight() > 1
    model.learn(mail._replace(headers=tuple(earlier), sender="other@elsewhere.example"), Label.HAM)
    assert weight() < 0.3


def test_claiming_a_thread_or_a_list_earns_nothing(model):
    plain = message(spam())
    claims = [("in-reply-to", "<a@b>"), ("list-id", "<c.example>"), ("list-post", "<mailto:c@d.e>")]
    headers = [(name, f"Re: {it}" if name == "subject" else it) for name, it in plain.headers]
    claiming = plain._replace(headers=(*headers, *claims), text=plain.text.replace(" ", " > ", 3))

    (first, second) = model.assess([plain, claiming])

    assert second.built_in == pytest.approx(first.built_in)
    assert second.score > LIMITS.unsure


def test_a_reply_to_kept_mail_counts_for_it():
    model, reply = create(Recipe()), case("spam/cold-follow-up")
    model.learn(message(b"Message-ID: <c0@trygrowthlane.example>\r\n\r\nHello"), Label.HAM)

    assert [row for row in model.evidence(reply) if "you kept" in row.text and row.weight < 0]


def test_one_tenants_spam_is_not_held_against_another():
    model, firm = create(Recipe()), case("good/onmicrosoft-small-firm")
    model.learn(firm._replace(sender="office@scam.onmicrosoft.com"), Label.SPAM)

    assert not [row for row in model.evidence(firm) if "has come from" in row.text]


def test_one_entry_in_a_list_does_not_junk_alone():
    text = "Your account has a new statement. Please verify your details to avoid a fee."
    head = f"{authentication('pass')}\nFrom: Capital One <alerts@capitaloneemail.com>\n"
    alone, with_more = (
        message(f"{head}Subject: {subject}\n\n{text}".encode())
        for subject in ("Your statement", "YOUR NEW STATEMENT")
    )

    assert create(Recipe()).score(alone) < LIMITS.junk < create(Recipe()).score(with_more)
