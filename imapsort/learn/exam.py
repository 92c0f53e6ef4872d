"""The self-check: a model is tried on the user's own mail, before it has learned that mail."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.learn.examples import Example

_MOST_QUESTIONS = {Label.HAM: 200, Label.SPAM: 50}

# Both marks lie far from what a sound model does on hard mail, since a failure stops the sorting.
_FEWEST_JUNKED, _MOST_JUNKED_SHARE = 4, 0.06
_FEWEST_SPAM, _FEWEST_GOOD, _LEAST_CAUGHT_SHARE = 20, 20, 0.15


class Exam(NamedTuple):
    good: int = 0
    good_junked: int = 0
    spam: int = 0
    spam_caught: int = 0

    @property
    def failure(self) -> str | None:
        """Why the model failed. None for a sound one, or if there is too little mail to tell."""
        if self.good_junked >= max(_FEWEST_JUNKED, _MOST_JUNKED_SHARE * self.good):
            return f"it would junk {self.good_junked} of {self.good} of your good messages"
        # With little good mail to go by, a sound model holds back.
        is_telling = self.spam >= _FEWEST_SPAM and self.good >= _FEWEST_GOOD
        if is_telling and self.spam_caught < _LEAST_CAUGHT_SHARE * self.spam:
            return f"it would catch only {self.spam_caught} of {self.spam} of your spam"
        return None


def questions(lessons: Sequence[Example]) -> set[bytes]:
    """The keys of the lessons to score just before each is learned: the last, up to half."""
    later = lessons[len(lessons) // 2 :]
    return {
        key
        for label, most in _MOST_QUESTIONS.items()
        for key in [each.key for each in later if each.label is label][-most:]
    }


def mark(answers: Sequence[tuple[Label, float]], threshold: float) -> Exam:
    """The result, from the label and the score of each question."""
    asked = Counter(label for label, _ in answers)
    junked = Counter(label for label, score in answers if score > threshold)
    return Exam(asked[Label.HAM], junked[Label.HAM], asked[Label.SPAM], junked[Label.SPAM])
