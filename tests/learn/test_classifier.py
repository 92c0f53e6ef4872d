"""What every classifier must do, and what the default one sees in today's mail."""

import math
import random

import pytest

from imapsort.learn import classifiers
from imapsort.learn.classifiers import Caution, Label, Recipe, interleave
from imapsort.learn.evaluation import Trial, misranked_percent
from imapsort.learn.features import Features
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from tests.support.mail import authentication, ham, many, spam

every_classifier = pytest.mark.parametrize("name", classifiers.NAMES)


def message(raw):
    return read(raw).message


def trained(name="default", hams=None, spams=None):
    model = classifiers.create(Recipe(name))
    good = [(each, Label.HAM) for each in hams or many(ham, 50)]
    for raw, label in interleave(good, [(each, Label.SPAM) for each in spams or many(spam, 20)]):
        model.learn(message(raw), label)
    return model


def features(raw):
    return Features(message(raw)).whole.tolist()


@every_classifier
def test_a_restored_model_scores_and_learns_alike(name):
    model, copy, probe = trained(name), classifiers.create(Recipe(name)), message(spam())
    copy.restore(model.dump())
    for each in (model, copy):
        each.learn(probe, Label.HAM, verdict=True)

    assert copy.score(probe) == model.score(probe)
    assert copy.thresholds(Caution.BALANCED) == model.thresholds(Caution.BALANCED)


@every_classifier
def test_damage_to_a_dump_is_noticed_or_harmless(name):
    model, probe, chance = trained(name), message(spam()), random.Random(0)
    dumped, noticed = model.dump(), 0
    for position in chance.sample(range(len(dumped)), 30):
        copy, damaged = classifiers.create(Recipe(name)), bytearray(dumped)
        damaged[position] ^= 0x10
        try:
            copy.restore(bytes(damaged))
        except ValueError:
            noticed += 1
        else:
            assert copy.score(probe) == model.score(probe)
    assert noticed >= 25


@every_classifier
def test_the_evidence_is_readable_and_adds_up_to_the_score(name):
    model, probe = trained(name), message(spam(body="Claim your cash prize at the hall"))
    evidence = model.evidence(probe)
    weights = {each.text: each.weight for each in evidence if each.where == "text"}

    assert sum(each.weight for each in evidence) == pytest.approx(model.score(probe), abs=1e-3)
    assert weights["prize"] > 0 > weights["hall"]


@every_classifier
def test_an_untrained_model_and_an_empty_message_give_finite_scores(name):
    assert math.isfinite(classifiers.create(Recipe(name)).score(message(spam())))
    assert math.isfinite(trained(name).score(Message()))


@pytest.mark.parametrize(
    "added",
    [
        "X-Spam-Flag: YES",
        "X-Microsoft-Antispam: BCL:9",
        "Status: RO",
        "X-Rspamd-Score: 15",
        "\r\n".join(f"ARC-Seal: i={number}; b={'Qx7' * 900}" for number in range(12)),
    ],
)
def test_other_filters_and_provider_blocks_change_no_feature(added):
    raw = spam()

    assert features(added.encode() + b"\r\n" + raw) == features(raw)


@pytest.mark.parametrize("tag", ["***SPAM*** ", "[SPAM] ", "*****SPAM(5.2)***** ", "{Spam?} "])
def test_a_filters_subject_tag_and_dates_change_no_feature(tag):
    raw = spam()
    edited = raw.replace(b"Subject: ", b"Subject: " + tag.encode()).replace(b" -0000", b" +0100")

    assert features(edited) == features(raw)


@pytest.mark.parametrize(
    "disguised",
    [
        "fr\u200bee pri\u00adze",
        "fr\u0435\u0435 priz\u0435",
        "\uff46\uff52\uff45\uff45 \U0001d429rize",
    ],
)
def test_invisible_and_lookalike_characters_change_no_feature(disguised):
    assert features(f"\r\n{disguised}".encode()) == features(b"\r\nfree prize")


def test_html_behind_a_long_style_sheet_is_read():
    model = trained()
    page = f"<style>{'td { color: red }' * 4000}</style><p>Claim your cash prize now! Act now!</p>"
    evidence = model.evidence(message(ham(on_top="Content-Type: text/html", body=page)))
    weights = {each.text: each.weight for each in evidence}

    assert {"claim", "cash", "prize"} & set(weights)
    assert "color" not in weights


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (
            {"body": '<a href="https://choir.example/a">See</a>'},
            {"body": '<a href="https://evil.test/b">See</a>'},
        ),
        ({"on_top": authentication("pass")}, {"on_top": authentication("fail")}),
        ({"on_top": "DKIM-Signature: d=choir.example"}, {"on_top": "DKIM-Signature: d=evil.test"}),
    ],
    ids=["link domains", "authentication", "signing domain"],
)
def test_it_learns_from(good, bad):
    def mail(fields):
        return b"Content-Type: text/html\r\n" + ham(**fields)

    model = trained(hams=[mail(good) for _ in range(60)], spams=[mail(bad) for _ in range(60)])

    def learned(fields):
        probe = message(mail(fields))
        return model.score(probe) - classifiers.create(Recipe()).score(probe)

    assert learned(bad) > 0 > learned(good)


def test_scripts_without_spaces_are_split_into_words():
    model = trained(
        hams=["\r\n明天下午开会讨论项目".encode()] * 50, spams=["\r\n代开发票优惠".encode()] * 50
    )
    weights = {each.text: each.weight for each in model.evidence(Message(text="项目发票"))}

    assert weights["发票"] > 0 > weights["项目"]


def test_misranked_pairs_count_ties_as_half():
    scores = [(Label.HAM, 0), (Label.HAM, 2), (Label.SPAM, 1), (Label.SPAM, 2)]

    assert misranked_percent([Trial(label, score, 0, False) for label, score in scores]) == 37.5
