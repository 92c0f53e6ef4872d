import math

import pytest

from imapsort.learn.classic import NaiveBayes
from imapsort.learn.classifiers import Caution, Label, Recipe
from imapsort.mail.message import Message

# Okhlupina and Murashko, "Applying a probabilistic algorithm to spam filtering", 2022.
SHOP = {
    Label.SPAM: ["laptops bargain price", "sale order bike get headphones gift"],
    Label.HAM: ["tomorrow willbe conference", "order skates bike"],
}
SKATES = Message(text="skates presented website order one pair bike")
PASSWORDS = {
    Label.SPAM: [
        "send us your password",
        "review our website",
        "send your password",
        "send us your account",
    ],
    Label.HAM: ["Your activity report", "benefits physical activity", "the importance vows"],
}


def trained(name, examples, **options):
    model = NaiveBayes(Recipe(name, **options))
    for label, texts in examples.items():
        for text in texts:
            model.learn(Message(text=text), label)
    return model


def chance_of_spam(model, text):
    return 1 / (1 + math.exp(-model.score(Message(text=text))))


def test_multinomial_worked_example():
    model = trained("multinomial", SHOP)

    assert math.exp(model.log_joint(SKATES, Label.SPAM)) == pytest.approx(8.0180956e-10, abs=1e-16)
    assert math.exp(model.log_joint(SKATES, Label.HAM)) == pytest.approx(4.4749149e-9, abs=1e-15)
    assert model.score(SKATES) == pytest.approx(-1.7194, abs=1e-4)


def test_laplace_worked_example():
    assert trained("laplace", SHOP).score(SKATES) == pytest.approx(-3.1899, abs=1e-4)


def test_spamicity_worked_example():
    model = trained("spamicity", PASSWORDS)

    assert chance_of_spam(model, "renew password") == pytest.approx(0.769231, abs=1e-6)
    assert chance_of_spam(model, "renew vows") == pytest.approx(0.357143, abs=1e-6)


def test_spamicity_counts_whole_words_once():
    model = trained("spamicity", PASSWORDS)

    assert chance_of_spam(model, "password " * 500) == chance_of_spam(model, "password")
    assert model.score(Message(text="our")) == pytest.approx(math.log(4 / 3 * (2 / 6) / (1 / 5)))


def test_stop_words_and_the_tokenizer_can_be_replaced():
    prior = math.log(4 / 3)
    stopped = trained("spamicity", PASSWORDS, stop_words=frozenset(["Password"]))
    by_letters = trained("spamicity", PASSWORDS, tokenizer="chars:4")

    assert stopped.score(Message(text="password")) == pytest.approx(prior)
    assert by_letters.score(Message(text="passwords")) > prior + 1


@pytest.mark.parametrize("name", ["multinomial", "laplace", "spamicity"])
def test_unlearning_is_exact(name):
    model, extra = trained(name, SHOP), Message(text="bike bike unheard")
    before = model.score(SKATES)

    model.learn(extra, Label.SPAM)
    assert model.score(SKATES) != pytest.approx(before)
    model.unlearn(extra, Label.SPAM)
    assert model.score(SKATES) == pytest.approx(before)


def test_smoothing_is_what_each_count_starts_from():
    model = trained("spamicity", PASSWORDS, smoothing=0.5)

    assert model.score(Message(text="our")) == pytest.approx(
        math.log(4 / 3 * (1.5 / 5) / (0.5 / 4))
    )


@pytest.mark.parametrize(
    ("good", "spam", "junk"), [(50, 20, math.log(2000)), (49, 20, math.inf), (50, 19, math.inf)]
)
def test_with_enough_examples_the_threshold_is_the_log_of_the_cost_ratio(good, spam, junk):
    model = trained("laplace", {Label.HAM: ["hello"] * good, Label.SPAM: ["prize"] * spam})

    assert model.thresholds(Caution.BALANCED).junk == pytest.approx(junk)
