"""The default classifier: what it knows at first, and how a mailbox changes that."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imapsort.learn import lists, prior
from imapsort.learn.classifiers import PRIOR_VERSION, Caution, Label, Recipe, Ties, create
from imapsort.learn.features import SIZE
from imapsort.mail.message import Authenticity, Message
from tests.learn.made_up import vocabulary
from tests.learn.test_classifier import message, trained
from tests.support.mail import authentication, ham, many, pitch, spam
from training import fit

JUNK = create(Recipe()).thresholds(Caution.BALANCED).junk


def mail(sender, subject, html, result="pass"):
    head = f"{authentication(result)}\nFrom: {sender}\nTo: you@home.example\nSubject: {subject}"
    return f"{head}\nContent-Type: text/html; charset=utf-8\n\n{html}".encode()


def newsletter(number):
    things = ["lamps", "rugs", "chairs", "shelves", "mirrors"]
    return mail(
        "IKEA <news@email.ikea.com>",
        f"New {things[number]} for the season",
        f"Freshen up your home with our {things[number]}, now from ${number + 1}9. "
        '<a href="https://www.ikea.com/new">Shop the range</a> at IKEA. Unsubscribe.',
    )


PHISHING = mail(
    "PayPal Security <alert@kundenzugriff.top>",
    "Your account has been limited",
    'Verify your identity within 24 hours. <a href="https://bit.ly/a">Verify now</a>',
)
FROM_STRANGERS = [
    mail(
        "Brook Cycles <orders@brookcycles.example>",
        "Your order 4471 has shipped",
        'Thank you for your order! <a href="https://brookcycles.example/t">Track</a> Brook Cycles',
    ),
    mail(
        "Ida Berg <ida.berg@gmail.com>", "Saturday?", "Are you free for a walk? The dog misses you."
    ),
    mail(
        "Léa Petit <lea.petit@free.fr>", "Samedi", "Tu viens dîner samedi soir ? Bises, Léa", "none"
    ),
    mail("佐藤 <sato@gmail.com>", "明日の件", "明日の打ち合わせは十時からでお願いします。"),
    b"\r\nCould you send me the notes from yesterday?",
    b"",
]


def junked(model, raws):
    return sum(each.score > JUNK for each in model.assess([message(raw) for raw in raws]))


def test_the_built_in_knowledge_was_refitted_after_the_features_changed():
    assert fit.stamp() == fit.STAMP.read_text(), "run scripts/refit"


def test_the_built_in_knowledge_is_small_and_its_version_is_its_checksum():
    folder = Path(lists.__file__).with_name("knowledge")

    assert sum(each.stat().st_size for each in folder.iterdir()) < 4_000_000
    assert fit.version() == PRIOR_VERSION


def test_the_built_in_numbers_keep_their_sign_and_nearly_their_size():
    numbers = np.resize([0, 6.5, -6.5, 0.3, -0.02], SIZE)
    tables = prior.Tables(*(prior.Table.of(numbers * scale) for scale in (2, 0)))

    for table, scale in zip(prior.Tables.restore(tables.dump()), (2, 0), strict=True):
        assert table.take(np.arange(5)) == pytest.approx(scale * numbers[:5], rel=0.08)


def test_with_nothing_learned_phishing_is_junked_for_plain_reasons():
    (opinion,) = create(Recipe()).assess([message(PHISHING)])

    assert opinion.probability > 0.99
    assert "the name PayPal on a stranger's domain" in opinion.reasons


def test_the_wording_is_named_last_and_by_words_that_the_message_has():
    text = "I am a barrister. My late client left you an inheritance of ten million dollars."
    (opinion,) = create(Recipe()).assess([message(mail("Desk <a1@b.top>", "Beneficiary", text))])

    title, _, words = opinion.reasons[-1].partition(": ")
    assert (title, len(words.split(", "))) == ("words common in spam", 3)
    assert all(word in f"beneficiary {text}" for word in words.split(", "))


def alerts(count):
    return [f"From: cron@box.example\r\n\r\nBackup {n} finished".encode() for n in range(count)]


@pytest.mark.parametrize(
    "mailbox",
    [
        lambda: create(Recipe()),
        lambda: trained(hams=many(ham, 500), spams=many(spam, 5)),
        lambda: trained(hams=many(ham, 60), spams=many(spam, 200)),
        lambda: trained(hams=alerts(100), spams=[*many(spam, 50), *many(pitch, 20), PHISHING]),
    ],
    ids=["new", "hardly any spam", "mostly spam", "only alerts"],
)
def test_no_mailbox_junks_new_kinds_of_good_mail_or_misses_plain_phishing(mailbox):
    model = mailbox()

    assert junked(model, [*FROM_STRANGERS, newsletter(0)]) == 0
    assert junked(model, [PHISHING]) == 1


@pytest.mark.parametrize(("good", "bad"), [(50, 20), (12, 12)])
def test_a_few_examples_sort_the_sample_mail(good, bad):
    model = trained(hams=many(ham, good), spams=many(spam, bad))

    assert junked(model, many(spam, 100)) == 100
    assert junked(model, many(ham, 100) + many(pitch, 50)) == 0


def test_two_drags_tell_against_other_pitches_and_dragging_back_undoes_them():
    model, dragged, following = trained(), [message(pitch()) for _ in range(2)], many(pitch, 3)
    for each in dragged:
        model.learn(each, Label.SPAM, verdict=True)
    scores = [model.score(message(each)) for each in following]
    assert min(scores) > model.thresholds(Caution.BALANCED).unsure
    assert junked(model, many(ham, 50) + FROM_STRANGERS) == 0

    for each in dragged:
        model.unlearn(each, Label.SPAM)
        model.learn(each, Label.HAM, verdict=True)
    assert all(
        model.score(message(it)) < old - 0.5 for it, old in zip(following, scores, strict=True)
    )


def test_five_mistaken_rescues_do_not_switch_filtering_off():
    model = trained()
    for raw in many(spam, 5):
        model.learn(message(raw), Label.HAM, verdict=True)

    assert junked(model, many(spam, 100)) >= 75


def test_words_that_no_good_mail_has_count_for_spam():
    known, strange = (["the", "of", *vocabulary(seed, 20)] for seed in ("in both", "in neither"))
    in_both = [f"\r\n{' '.join(known * 5)}".encode()] * 20
    model = trained(hams=many(ham, 100) + in_both, spams=many(spam, 100) + in_both)

    signals = model.signals([Message(text=" ".join(each * 5)) for each in (known, strange)])

    assert signals[0].strange_words < 0 < signals[1].strange_words


POLISH = (
    "Dzień dobry, czy jest to dla was dobry czas? Chcę tylko wiedzieć, co teraz można zrobić, bo "
    "nie mam jeszcze nic. Bardzo proszę, jeśli będzie coś więcej, to po prostu powiedz mi o tym."
)


def test_spam_in_a_new_language_teaches_nothing_of_its_everyday_words():
    model = trained()
    for number in range(12):
        offer = mail(f"a@loan{number}.top", "Dzień dobry", f"{POLISH} chwilowkax", "none")
        model.learn(message(offer), Label.SPAM, verdict=True)
    letter = message(mail("Ola Lis <ola.lis@wp.pl>", "Dzień dobry", POLISH))
    bare, rare = (Message(text=re.sub("[,.?]", "", POLISH) + more) for more in ("", " chwilowkax"))

    (grams, words, *_), (_, with_rare, *_) = (it.learned for it in model.signals([bare, rare]))

    assert (grams, words) == (0, pytest.approx(0, abs=1))
    assert with_rare > words + 0.5
    assert model.signals([letter])[0].learned == [0, 0, 0, 0]


def test_a_language_is_learned_in_full_once_good_mail_has_it():
    model = trained(hams=[mail(f"a@b{number}.pl", "Pytanie", POLISH) for number in range(15)])

    (signals,) = model.signals([Message(text=POLISH)])

    assert signals.learned[0] < -1


def weight_of(model, each, reason, **ties):
    return sum(row.weight for row in model.evidence(each, Ties(**ties)) if reason in row.text)


def test_a_senders_history_is_not_lent_to_mail_that_is_not_authenticated():
    model, known = create(Recipe()), message(newsletter(0))
    model.learn(known, Label.HAM)

    weights = [
        weight_of(model, known._replace(authenticity=each), "has come from")
        for each in Authenticity
    ]
    assert weights[0] < -2
    assert weights[1:] == [0, 0]

    model.unlearn(known, Label.HAM)
    assert weight_of(model, known, "has come from") == 0


@pytest.mark.parametrize(
    ("sender", "result", "tie", "counts"),
    [
        ("a@office.example", "pass", "wrote_to_domain", True),
        ("a@office.example", "fail", "wrote_to_domain", False),
        ("a@gmail.com", "pass", "wrote_to_domain", False),
        ("a@gmail.com", "none", "replies_to_user", True),
        ("a@gmail.com", "fail", "replies_to_user", False),
    ],
)
def test_ties_count_unless_anyone_could_claim_them(sender, result, tie, counts):
    each = message(mail(sender, "Hello", "Hello", result))
    without, tied = create(Recipe()).assess([each, each], [Ties(), Ties(**{tie: True})])

    assert (tied.score < without.score) is counts


def test_forgery_is_no_sign_where_a_forwarder_breaks_all_good_mail():
    forwarded = many(ham, 101, on_top=authentication("fail"))
    probe = message(forwarded.pop())

    assert weight_of(trained(), probe, "forged") > 1
    assert weight_of(trained(hams=forwarded), probe, "forged") < 0.1


def test_the_evidence_begins_with_the_sender_and_leaves_out_the_users_address():
    evidence = trained().evidence(message(PHISHING))

    assert evidence[0].where == "sender"
    assert not [row for row in evidence if "home.example" in row.text or "utf-8" in row.text]


def test_a_batch_scores_as_its_messages_do_alone():
    model, batch = trained(), [message(raw) for raw in many(ham, 70) + many(spam, 70)]

    assert [each.score for each in model.assess(batch)] == [model.score(each) for each in batch]


def test_caution_orders_the_thresholds():
    careful, balanced, eager = map(create(Recipe()).thresholds, Caution)

    assert careful.junk > balanced.junk > eager.junk > careful.unsure > balanced.unsure


odd_text = st.text(max_size=30) | st.from_regex(
    r"[a-z@.<>:/ -]{0,30}|a@xn--[a-z-]{0,9}\.com", fullmatch=True
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(odd_text, odd_text, odd_text)
def test_any_message_can_be_learned_and_explained(sender, header, text):
    names = ("from", "subject", "to", "reply-to", "return-path", "list-id")
    each = Message(tuple((name, header) for name in names), text, (f"http://{text}",), (), sender)
    model = create(Recipe())
    model.learn(each, Label.SPAM, verdict=True)

    assert sum(row.weight for row in model.evidence(each)) == pytest.approx(model.score(each))
