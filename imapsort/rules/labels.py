"""A label is a function of a message's facts, so a later fact can take it back."""

from typing import NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.learn.examples import Basis
from imapsort.rules.facts import DAY, IN_JUNK, OUTSIDE, WEEK, By, Facts, Mark, Place, Step

DRAGGED_TO_JUNK = "dragged to Junk"
RESCUED = "rescued from Junk"
TAKEN_FROM_UNSURE = "taken from the unsure folder"
CORRECTIONS = (DRAGGED_TO_JUNK, RESCUED, TAKEN_FROM_UNSURE)


class Labelled(NamedTuple):
    label: Label
    basis: Basis
    reason: str
    time: float = 0.0  # of a verdict


def label_of(facts: Facts) -> Labelled | None:
    """A verdict outranks a label from `train`, and that outranks a guess."""
    if Mark.NOT_MAIL in facts.marks:
        return None
    steps = meant_steps(facts)
    verdict = _last_verdict(steps)
    if verdict and verdict.time > (facts.forgotten_at or 0):
        unexamined = verdict.label is Label.HAM and Mark.UNEXAMINED_RESCUE in facts.marks
        return None if unexamined else verdict
    if facts.imported:
        return Labelled(facts.imported, Basis.IMPORTED, "imported")
    return _guess(steps, facts.marks) if steps and facts.forgotten_at is None else None


def rescued_at(facts: Facts) -> float | None:
    """When the user vouched for its speaker. That outlasts a label that is forgotten."""
    steps = meant_steps(facts)
    verdict = _last_verdict(steps)
    if not verdict or verdict.label is not Label.HAM:
        return None
    # People archive the unsure folder to be rid of it.
    to_inbox = any(step.place is Place.INBOX and step.time >= verdict.time for step in steps)
    is_wanted = to_inbox or verdict.reason == RESCUED or Mark.ANSWERED_OR_FLAGGED in facts.marks
    return verdict.time if is_wanted else None


def meant_steps(facts: Facts) -> list[Step]:
    """Less each slip, the wanderings after it, and the move that soon takes it back.

    Less, too, the move by which another filter takes back a rescue of ours.
    """
    meant: list[Step] = []
    slip = None
    for step in facts.steps:
        if slip and step.by is not By.UNDO:
            crosses_back = step.place in (OUTSIDE if slip.place is Place.JUNK else (Place.JUNK,))
            if not crosses_back or step.by is not By.USER:
                continue
            if slip.by is By.USER and step.time - slip.time < WEEK:
                slip = None
                continue
        slip = step if step.slip else None
        if not slip and not (meant and _is_refiltered(meant[-1], step, facts)):
            meant.append(step)
    return meant


def _is_refiltered(before: Step, step: Step, facts: Facts) -> bool:
    is_straight_back = step.place is Place.JUNK and step.time - before.time < DAY
    was_rescued = before[:2] == (Place.INBOX, By.IMAPSORT)
    return was_rescued and is_straight_back and Mark.READ not in facts.marks


def _last_verdict(steps: list[Step]) -> Labelled | None:
    verdict, before = None, None
    for step in steps:
        if step.by is By.USER and step.place is Place.JUNK:
            verdict = Labelled(Label.SPAM, Basis.VERDICT, DRAGGED_TO_JUNK, step.time)
        elif step.by in (By.USER, By.UNDO) and step.place in OUTSIDE:
            if before in IN_JUNK:
                verdict = Labelled(Label.HAM, Basis.VERDICT, RESCUED, step.time)
            elif before is Place.UNSURE:
                verdict = Labelled(Label.HAM, Basis.VERDICT, TAKEN_FROM_UNSURE, step.time)
        if step.place is not Place.TRASH:
            before = step.place
    return verdict


def _guess(steps: list[Step], marks: frozenset[Mark]) -> Labelled | None:
    places = {step.place for step in steps}
    if not places.isdisjoint(IN_JUNK):
        junked_by_provider = steps[0].place is Place.JUNK and Mark.PROTECTED_SENDER not in marks
        return Labelled(Label.SPAM, Basis.GUESS, "found in Junk") if junked_by_provider else None
    if Place.UNSURE in places or Mark.AMONG_SPAM in marks:
        return None
    if Mark.ANSWERED_OR_FLAGGED in marks and Mark.PERHAPS_BY_RULE not in marks:
        return Labelled(Label.HAM, Basis.ANSWERED, "answered or flagged")
    reason = None if Mark.JUNK_KEYWORD in marks else _sign_of_good_mail(steps, marks)
    return Labelled(Label.HAM, Basis.GUESS, reason) if reason else None


def _sign_of_good_mail(steps: list[Step], marks: frozenset[Mark]) -> str | None:
    last = steps[-1]
    if last.place is Place.TRASH:
        return "read" if {Mark.READ, Mark.STANDS_IN} <= marks else None
    if last.by is By.IMAPSORT:
        return None
    if any(step.by is By.USER and step.place is Place.KEPT for step in steps):
        return "filed"
    if Mark.READ in marks:
        return "read"
    if Mark.ANSWERED_OR_FLAGGED in marks:
        return "answered or flagged"
    return "left unread for a week" if Mark.WEEK_OLD in marks else None


def is_at_home(facts: Facts, labelled: Labelled | None) -> bool:
    """Whether the folder that it lies in is the user's choice, which filing may learn from."""
    if facts.place not in OUTSIDE or facts.last_moved_by_us or facts.forgotten_at is not None:
        return False
    last = facts.steps[-1]
    if last.slip or facts.marks & {Mark.NOT_MAIL, Mark.AMONG_SPAM}:
        return False
    # In INBOX, unread mail may only be waiting its turn.
    settled = last.place is Place.KEPT or last.by is not By.NOBODY
    return labelled.label is Label.HAM if labelled else settled


def must_be_remembered(facts: Facts) -> bool:
    """Without its record, we might move it again, learn from our own move, or lose a verdict."""
    spoken_for = facts.imported or facts.forgotten_at is not None or Mark.NOT_MAIL in facts.marks
    return bool(spoken_for) or any(
        step.by is By.IMAPSORT
        or step.place is Place.BOTH
        or (step.by is not By.NOBODY and Place.JUNK in (step.place, facts.steps[0].place))
        or step.place is Place.UNSURE
        for step in facts.steps
    )
