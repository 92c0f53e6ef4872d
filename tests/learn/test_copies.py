import random

import pytest

from imapsort.learn.copies import Text
from imapsort.mail.message import Authenticity
from tests.learn.made_up import message, sentence

TEMPLATE, NOTE, OTHER_NOTE = (sentence(random.Random(n), length=n) for n in (300, 15, 16))


def text(words, *links):
    return Text(message("Invoice", words)._replace(links=links))


def test_other_numbers_and_another_name_make_no_other_message():
    junked, new = text(f"Ann {NOTE} Call 1. {TEMPLATE}"), text(f"Bob {NOTE} Call 2. {TEMPLATE}")

    assert new.copies(junked, may_be_template=True)


@pytest.mark.parametrize("note", [OTHER_NOTE, ""])
def test_a_template_with_another_note_is_no_copy(note):
    junked, new = text(f"{NOTE} {TEMPLATE}"), text(f"{note} {TEMPLATE}")

    assert [new.copies(junked, may_be_template=each) for each in (True, False)] == [False, True]


def test_a_real_notice_is_no_copy_of_the_phishing_that_copied_it():
    phishing = text(TEMPLATE, "https://bank.example/", "https://trap.example/")

    assert not text(TEMPLATE, "https://bank.example/").copies(phishing, may_be_template=True)


def test_authentic_mail_is_no_copy_of_its_forgery():
    forged, real = (
        Text(message("Code", TEMPLATE, authenticity=each))
        for each in (Authenticity.FORGED, Authenticity.AUTHENTIC)
    )

    assert forged.copies(forged, may_be_template=True)
    assert not real.copies(forged, may_be_template=True)


def test_two_bare_attachments_are_no_copies():
    assert not text("").copies(text(""), may_be_template=False)
