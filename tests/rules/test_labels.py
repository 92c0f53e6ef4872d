"""From appearances to steps, and from facts to labels."""

import pytest

from imapsort.learn.classifiers import Label
from imapsort.rules import labels, steps
from imapsort.rules.facts import DAY, By, Facts, Mark, Place, Step
from imapsort.rules.folders import Role
from imapsort.rules.location import Location
from imapsort.rules.survey import Appearance

_BY = {"": By.NOBODY, "user": By.USER, "quiet": By.UNDO_QUIETLY, "us": By.IMAPSORT, "undo": By.UNDO}


def facts(history, marks="", days_apart=1):
    """Such as "inbox junk:us inbox:user". A step without a mover was found there."""
    made = []
    for index, word in enumerate(history.split(), 1):
        place, _, by = word.partition(":")
        made.append(Step(Place(place), _BY[by], index * days_apart * DAY, place))
    return Facts(tuple(made), frozenset(map(Mark, marks.split())))


def label(found):
    labelled = labels.label_of(found)
    return labelled and f"{labelled.basis} {labelled.label}"


@pytest.mark.parametrize(
    ("history", "marks", "expected"),
    [
        ("inbox", "", None),
        ("inbox", "read", "guess ham"),
        ("inbox", "week-old", "guess ham"),
        ("inbox kept:user", "", "guess ham"),
        ("inbox kept:us", "read", None),
        ("inbox", "answered", "guess ham"),
        ("inbox", "read junk-keyword", None),
        ("inbox trash", "read", None),
        ("inbox trash", "read stands-in", "guess ham"),
        ("inbox trash", "answered", "guess ham"),
        ("inbox trash inbox:user", "read", "guess ham"),
        ("kept", "read not-mail", None),
        ("kept", "read among-spam", None),
        ("junk", "", "guess spam"),
        ("junk trash", "read", "guess spam"),
        ("junk", "protected-sender", None),
        ("both", "read", None),
        ("inbox junk:us", "read", None),
        ("inbox junk:us both:user", "read", None),
        ("inbox unsure:us", "read week-old", None),
        ("inbox unsure:us inbox:user", "", "verdict ham"),
        ("inbox junk:user", "read", "verdict spam"),
        ("inbox junk:us inbox:user", "", "verdict ham"),
        ("inbox junk:us inbox:undo", "", "verdict ham"),
        ("junk trash kept:user", "", "verdict ham"),
        ("inbox junk:us inbox:user junk:user", "", "verdict spam"),
        ("inbox", "read week-old suspected", None),
        ("inbox", "answered suspected", None),
        ("junk unsure:us", "", None),
        ("inbox junk:us inbox:quiet", "read", None),
        ("inbox kept:us inbox:quiet", "read", None),
        ("inbox junk:us inbox:quiet junk:user", "", "verdict spam"),
    ],
)
def test_a_label_follows_from_the_facts(history, marks, expected):
    assert label(facts(history, marks)) == expected


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ("inbox junk:user", Label.HAM),
        ("junk kept:user", Label.SPAM),
        ("inbox junk:us kept:user", None),
    ],
)
def test_a_slip_has_the_label_that_it_had_before(history, expected):
    labelled = labels.without_verdicts(facts(history, "read"))

    assert (labelled and labelled.label) == expected


@pytest.mark.parametrize(
    ("history", "moves"), [("junk kept:user", 1), ("junk inbox:user", 2), ("inbox junk:user", 2)]
)
def test_drags_weeks_apart_are_one_move_only_into_a_kept_folder(history, moves):
    assert len({labels.move_of(facts(history, days_apart=days)) for days in (1, 30)}) == moves


@pytest.mark.parametrize(
    ("marks", "days", "expected"),
    [("", 0.01, None), ("read", 0.01, "verdict spam"), ("", 2, "verdict spam")],
)
def test_a_filter_that_takes_our_rescue_straight_back_gives_no_verdict(marks, days, expected):
    assert label(facts("junk inbox:us junk:user", f"protected-sender {marks}", days)) == expected


def test_a_label_from_train_ranks_between_a_guess_and_a_verdict():
    guessed, rescued = facts("inbox", "read"), facts("junk inbox:user")

    trained = [label(each._replace(imported=Label.SPAM)) for each in (guessed, rescued)]

    assert trained == ["imported spam", "verdict ham"]


def test_forgetting_drops_a_label_until_the_next_verdict_but_not_the_rescue():
    forgotten = facts("junk inbox:user", "read")._replace(forgotten_at=2.5 * DAY)

    assert (label(forgotten), labels.rescued_at(forgotten)) == (None, 2 * DAY)
    assert label(forgotten.then(Step(Place.JUNK, By.USER, 3 * DAY))) == "verdict spam"


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ("inbox kept:user trash", False),
        ("junk trash", False),
        ("inbox junk:us", True),
        ("inbox junk:user", True),
        ("junk kept:user", True),
        ("both", True),
    ],
)
def test_what_we_moved_or_the_user_judged_is_remembered(history, expected):
    assert labels.must_be_remembered(facts(history)) == expected


@pytest.mark.parametrize(
    ("history", "seen", "junk_has_copy", "added"),
    [
        ("inbox", "junk", False, "junk:user"),
        ("inbox", "kept", False, "kept:user"),
        ("inbox", "trash", False, "trash:nobody"),
        ("inbox", "inbox", False, ""),
        ("inbox", "junk:reread", False, "both:nobody"),
        ("inbox junk:us", "junk", True, ""),
        ("inbox junk:us", "inbox", False, "inbox:user"),
        ("inbox junk:us", "inbox", True, "both:user"),
        ("inbox junk:us", "kept", True, ""),
        ("inbox junk:us", "kept:reread", False, "both:nobody"),
        ("junk trash", "junk", True, "junk:nobody"),
        ("junk trash", "inbox", False, "inbox:user"),
        ("inbox unsure:us", "kept:reread", False, ""),
        ("inbox", "junk inbox", False, "junk:user inbox:user"),
    ],
)
def test_appearances_become_steps(history, seen, junk_has_copy, added):
    before = facts(history)
    appearances = [
        Appearance(Role(role), Location(role, 1, 1), 0, reread=bool(reread))
        for role, _, reread in (word.partition(":") for word in seen.split())
    ]

    after = steps.follow(before, appearances, 9 * DAY, junk_has_copy=junk_has_copy)

    assert [f"{step.place}:{step.by}" for step in after.steps[len(before.steps) :]] == added.split()
