"""A label is a function of a message's facts, so a later fact can take it back."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.learn.examples import Basis
from imapsort.rules.facts import DAY, IN_JUNK, OUTSIDE, WEEK, By, Facts, Mark, Place, Step

DRAGGED_TO_JUNK = "dragged to Junk"
RESCUED = "rescued from Junk"
TAKEN_FROM_UNSURE = "taken from the unsure folder"
CORRECTIONS = (DRAGGED_TO_JUNK, RESCUED, TAKEN_FROM_UNSURE)


class Labelled(NamedTuple):
    """A label, with what it rests on."""

    label: Label
    basis: Basis
    reason: str
    step: Step | None = None  # of a verdict

    @property
    def time(self) -> float:
        return self.step.time if self.step else 0.0


def label_of(facts: Facts) -> Labelled | None:
    """The message's label, if any: its last verdict, else one from `train`, else a guess."""
    if Mark.NOT_MAIL in facts.marks:
        return None
    verdict = _last_verdict(facts)
    if verdict and verdict.time > (facts.forgotten_at or 0):
        return verdict
    return without_verdicts(facts)


def without_verdicts(facts: Facts) -> Labelled | None:
    """The label that it has if its drags across the Junk boundary were slips."""
    if facts.imported:
        return Labelled(facts.imported, Basis.IMPORTED, "imported")
    steps = tuple(takewhile(lambda step: step[:2] != (Place.JUNK, By.USER), facts.steps))
    return _guess(steps, facts.marks) if steps and facts.forgotten_at is None else None


def rescued_at(facts: Facts) -> float | None:
    """When the user rescued it, if that protects its speaker. `forget` does not undo this."""
    verdict = _last_verdict(facts)
    if not verdict or verdict.label is not Label.HAM:
        return None
    # People archive the unsure folder to be rid of it.
    to_inbox = any(step.place is Place.INBOX and step.time >= verdict.time for step in facts.steps)
    is_wanted = to_inbox or verdict.reason == RESCUED or Mark.ANSWERED_OR_FLAGGED in facts.marks
    return verdict.time if is_wanted else None


def last_drag(facts: Facts) -> tuple[Place, Step] | None:
    """The place that it left in the user's last move, and that step. Deleting is no move."""
    drag, before = None, None
    for step in _meant_steps(facts):
        if step.place is not Place.TRASH:
            if before and step.by in (By.USER, By.UNDO):
                drag = before, step
            before = step.place
    return drag


def move_of(facts: Facts) -> str:
    """Names the bulk move that its verdict may be part of. Empty if a command named the message.

    Junk is tidied into a folder at any pace, but an accident is over within a week.
    """
    verdict = _last_verdict(facts)
    step = verdict and verdict.step
    if not step or step.by is not By.USER:
        return ""
    return step.folder if step.place is Place.KEPT else f"{step.folder} {step.time // WEEK}"


def _meant_steps(facts: Facts) -> Sequence[Step]:
    """Its steps, less a return to Junk, unread and within a day, after `rescue` took it out.

    That looks like a drag, but is taken for the work of another filter.
    """
    steps = facts.steps
    if len(steps) < 3 or steps[1][:2] != (Place.INBOX, By.IMAPSORT) or Mark.READ in facts.marks:
        return steps
    is_straight_back = steps[2][:2] == (Place.JUNK, By.USER) and steps[2].time - steps[1].time < DAY
    return steps[:2] + steps[3:] if is_straight_back else steps


def _last_verdict(facts: Facts) -> Labelled | None:
    verdict, before = None, None
    for step in _meant_steps(facts):
        if step.by in (By.USER, By.UNDO) and step.place is Place.JUNK:
            reason = DRAGGED_TO_JUNK if step.by is By.USER else "junked by your command"
            verdict = Labelled(Label.SPAM, Basis.VERDICT, reason, step)
        elif step.by in (By.USER, By.UNDO) and step.place in OUTSIDE:
            if before in IN_JUNK:
                verdict = Labelled(Label.HAM, Basis.VERDICT, RESCUED, step)
            elif before is Place.UNSURE:
                verdict = Labelled(Label.HAM, Basis.VERDICT, TAKEN_FROM_UNSURE, step)
        if step.place is not Place.TRASH:
            before = step.place
    return verdict


def _guess(steps: Sequence[Step], marks: frozenset[Mark]) -> Labelled | None:
    """The label that follows from where it was found, and whether it was read or kept."""
    places = {step.place for step in steps}
    if not places.isdisjoint(IN_JUNK):
        is_disputed = Mark.PROTECTED_SENDER in marks or any(it.by is By.IMAPSORT for it in steps)
        junked_by_provider = steps[0].place is Place.JUNK and not is_disputed
        return Labelled(Label.SPAM, Basis.GUESS, "found in Junk") if junked_by_provider else None
    if Place.UNSURE in places or marks & {Mark.AMONG_SPAM, Mark.SUSPECTED}:
        return None
    reason = None if Mark.JUNK_KEYWORD in marks else _sign_of_good_mail(steps, marks)
    return Labelled(Label.HAM, Basis.GUESS, reason) if reason else None


def _sign_of_good_mail(steps: Sequence[Step], marks: frozenset[Mark]) -> str | None:
    last = steps[-1]
    if Mark.ANSWERED_OR_FLAGGED in marks:
        return "answered or flagged"
    if last.place is Place.TRASH:
        return "read" if {Mark.READ, Mark.STANDS_IN} <= marks else None
    if last.by in (By.IMAPSORT, By.UNDO_QUIETLY):
        return None
    if any(step.by is By.USER and step.place is Place.KEPT for step in steps):
        return "filed"
    if Mark.READ in marks:
        return "read"
    return "left unread for a week" if Mark.WEEK_OLD in marks else None


def is_at_home(facts: Facts, labelled: Labelled | None) -> bool:
    """Whether the folder that it lies in is the user's choice, which filing may learn from."""
    if facts.place not in OUTSIDE or facts.last_moved_by_us or facts.forgotten_at is not None:
        return False
    last = facts.steps[-1]
    if last.by is By.UNDO_QUIETLY or facts.marks & {Mark.NOT_MAIL, Mark.AMONG_SPAM}:
        return False
    # In INBOX, unread mail may only be waiting its turn.
    settled = last.place is Place.KEPT or last.by is not By.NOBODY
    return labelled.label is Label.HAM if labelled else settled


def must_be_remembered(facts: Facts) -> bool:
    """Whether its record is needed, lest we move it again, learn our own move or lose a verdict."""
    spoken_for = facts.imported or facts.forgotten_at is not None or Mark.NOT_MAIL in facts.marks
    return bool(spoken_for) or any(
        step.by is By.IMAPSORT
        or step.place is Place.BOTH
        or (step.by is not By.NOBODY and Place.JUNK in (step.place, facts.steps[0].place))
        or step.place is Place.UNSURE
        for step in facts.steps
    )
