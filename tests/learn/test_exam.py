import pytest

from imapsort.learn.classifiers import Label, interleave
from imapsort.learn.exam import Exam, questions
from tests.learn.made_up import World, in_junk, kept


@pytest.mark.parametrize(
    "exam",
    [Exam(), Exam(8, 2, 3, 0), Exam(80, 4, 50, 20), Exam(80, 0, 6, 0), Exam(5, 0, 50, 0)],
    ids=["no mail", "small", "hard", "a few hard spam", "hardly any good mail"],
)
def test_a_sound_model_or_too_little_mail_is_no_failure(exam):
    assert exam.failure is None


def test_a_failure_says_what_the_model_would_do():
    assert Exam(80, 12, 50, 50).failure == "it would junk 12 of 80 of your good messages"
    assert Exam(80, 0, 50, 2).failure == "it would catch only 2 of 50 of your spam"


def test_the_questions_are_late_lessons_of_both_classes():
    world = World()
    lessons = interleave(kept(world.good(1000)), in_junk(world.spam(60)))

    keys = questions(lessons)

    asked = [each.label for each in lessons[len(lessons) // 2 :] if each.key in keys]
    assert (len(keys), [asked.count(label) for label in Label]) == (230, [200, 30])
