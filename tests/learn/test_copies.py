import random

import pytest

from imapsort.learn.copies import Text
from tests.learn.made_up import message, sentence

TEMPLATE, NOTE, OTHER_NOTE = (sentence(random.Random(n), length=n) for n in (200, 8, 9))


def text(subject, words, *links):
    return Text(message(subject, words)._replace(links=links))


@pytest.mark.parametrize("is_letter", [True, False])
def test_other_numbers_make_no_other_message(is_letter):
    junked, new = (text(f"Invoice {n}", f"{TEMPLATE} Call {n}.") for n in (1, 2))

    assert new.copies(junked, is_letter=is_letter)


def test_a_letter_may_change_its_subject_and_a_notice_may_not():
    junked, new = text("From Ann", f"{NOTE} {TEMPLATE}"), text("From Bob", f"{NOTE} {TEMPLATE}")

    assert [new.copies(junked, is_letter=each) for each in (True, False)] == [True, False]


def test_what_the_senders_good_mail_says_too_is_set_aside():
    junked, new = text("Sign", f"{NOTE} {TEMPLATE}"), text("Sign", f"{OTHER_NOTE} {TEMPLATE}")
    kept = [text("Sign", TEMPLATE)]

    assert not new.copies(junked, is_letter=False, kept=kept)
    assert junked.copies(junked, is_letter=False, kept=kept)


def test_a_real_notice_is_no_copy_of_the_phishing_that_copied_it():
    phishing = text("Your code", TEMPLATE, "https://bank.example/", "https://trap.example/")

    assert not text("Your code", TEMPLATE, "https://bank.example/").copies(
        phishing, is_letter=False
    )
