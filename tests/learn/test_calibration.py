import pytest

from imapsort.learn import calibration
from imapsort.learn.prior import built_in

GROWN = calibration.Signals(
    built_in=2.0,
    learned=[0.0] * 4,
    strange_words=0.0,
    origins=[0.0, 0.0],
    answers_kept_mail=False,
    goods=1500,
    spams=300,
    kind_is_familiar=1.0,
    language_is_familiar=True,
    is_authentic=False,
    is_bare=False,
)


def score(**changes):
    return calibration.slopes(GROWN._replace(**changes), built_in()[1].calibration).score


def test_a_grown_mailbox_is_bolder_on_mail_like_its_own():
    assert score() > 1.5 * score(language_is_familiar=False) > 0


@pytest.mark.parametrize("changes", [{"kind_is_familiar": 0.0}, {"goods": 50}, {"spams": 5}])
def test_a_small_mailbox_or_a_new_kind_of_mail_adds_no_boldness(changes):
    assert score(**changes) == pytest.approx(score(**changes, language_is_familiar=False), rel=0.02)


def test_boldness_leaves_good_mail_alone():
    assert score(built_in=-5.0) == score(built_in=-5.0, language_is_familiar=False) < 0
