import pytest

from imapsort.actions.outlook import for_good_mail, for_spam
from tests.support.mail import ham, many, spam
from tests.support.mailbox import SEEN


def outlook(caught, tested, doubted=0, met=1000, past_provider=True):
    return for_spam(caught, tested, doubted=doubted, met=met, past_provider=past_provider)


@pytest.mark.parametrize(("part", "whole"), [(0, 1), (1, 1), (0, 3), (32, 40), (600, 600)])
def test_an_outlook_is_an_ordered_range_of_shares(part, whole):
    for low, likely, high in outlook(part, whole, met=whole), for_good_mail(part, whole):
        assert 0 <= low <= likely <= high <= 1
        assert low < high


def test_what_is_unknown_widens_the_range():
    usual = outlook(32, 40)

    assert outlook(4, 5).low < usual.low
    assert outlook(32, 40, doubted=10).low < usual.low
    assert outlook(32, 40, past_provider=False).low < usual.low
    assert outlook(32, 40, met=80).likely > usual.likely


def test_a_few_spam_promise_little_and_rule_nothing_out():
    lucky, hopeless = outlook(2, 2, met=3), outlook(0, 15, met=30)

    assert lucky.low < 0.5
    assert lucky.likely < 0.9
    assert (hopeless.low, lucky.high) == (0, 1)
    assert outlook(0, 600).high < 0.1


def test_the_providers_catch_is_not_counted_once_enough_spam_got_past_it(mailbox, sorter):
    assert not sorter.json("backtest")[0]["past_provider"]
    mailbox.deliver_all(many(spam, 8), "Junk")
    mailbox.deliver_all(many(spam, 12))
    sorter.run()

    (result,) = sorter.json("backtest")

    assert (result["past_provider"], result["spam"]) == (True, 12)


def test_kept_mail_that_it_would_junk_is_named_though_it_is_doubted(mailbox, untrained):
    mailbox.fill()
    mailbox.deliver_all(many(spam, 4, subject="You WON, and kept it"), flags=[SEEN], days_ago=1)
    mailbox.deliver_all(many(ham, 5), flags=[SEEN], days_ago=1)

    shown = untrained.ok("backtest").out

    assert shown.count("and kept it") == 4
    assert "and kept it" in shown.partition("Not counted")[2]
