"""From one pass's appearances of a message to its next steps."""

from collections.abc import Sequence

from imapsort.rules.facts import By, Facts, Place, Step
from imapsort.rules.folders import Role
from imapsort.rules.survey import Appearance


def seen_in(appearances: Sequence[Appearance], role: Role) -> list[Appearance]:
    return [each for each in appearances if each.role is role]


def seen_outside(appearances: Sequence[Appearance]) -> list[Appearance]:
    """Those in INBOX and kept folders: INBOX first, and Gmail's All Mail last."""
    kept = sorted(seen_in(appearances, Role.KEPT), key=lambda each: (each.reread, each.all_mail))
    return seen_in(appearances, Role.INBOX) + kept


def first_step(appearances: Sequence[Appearance], now: float) -> Step:
    """The step of a message that is seen for the first time."""
    in_junk, outside = seen_in(appearances, Role.JUNK), seen_outside(appearances)
    if in_junk and outside:
        return Step(Place.BOTH, By.NOBODY, now)
    found = in_junk or seen_in(appearances, Role.UNSURE) or outside or appearances
    return _step(found[0], By.NOBODY, now)


def follow(
    facts: Facts, appearances: Sequence[Appearance], now: float, *, junk_has_copy: bool
) -> Facts:
    """The facts of a known message, with the steps that these appearances show.

    A message that is merely missing from a folder has taken no step.
    """
    in_junk, unsure = seen_in(appearances, Role.JUNK), seen_in(appearances, Role.UNSURE)
    outside = seen_outside(appearances)
    if in_junk:
        facts = _in_junk(facts, in_junk, now)
    elif unsure and facts.place is not Place.UNSURE:
        facts = facts.then(_step(unsure[0], By.NOBODY if unsure[0].reread else By.USER, now))
    if outside and facts.last_in_junk:
        return _beside_junk(facts, outside, now, junk_has_copy)
    if outside:
        return _outside(facts, outside, now)
    if not in_junk and not unsure and facts.place is not Place.TRASH:
        return facts.then(_step(appearances[0], By.NOBODY, now))
    return facts


def _in_junk(facts: Facts, copies: Sequence[Appearance], now: float) -> Facts:
    """Adds the step into Junk. It is the user's drag unless the message was expected there."""
    last = facts.last_step
    expected = facts.last_in_junk and last and (last.place is Place.JUNK or facts.last_moved_by_us)
    if not expected and any(not each.reread for each in copies):
        return facts.then(_step(copies[-1], By.USER, now))
    if not facts.last_in_junk:
        return facts.then(Step(Place.BOTH, By.NOBODY, now))
    return facts.then(_step(copies[-1], By.NOBODY, now)) if facts.place is Place.TRASH else facts


def _beside_junk(
    facts: Facts, outside: Sequence[Appearance], now: float, junk_has_copy: bool
) -> Facts:
    """Adds the step of a message that was last in Junk. It is a rescue once Junk's copy is gone."""
    came = [each for each in outside if not each.reread]
    if not came:
        return facts if facts.place is Place.BOTH else facts.then(Step(Place.BOTH, By.NOBODY, now))
    if not junk_has_copy or came[0].undeleted:
        return facts.then(_step(came[0], By.USER, now))
    if came[0].role is Role.INBOX:
        # A second delivery, or a client that moves by COPY. Junk's copy going will tell which.
        return facts.then(Step(Place.BOTH, By.USER, now, came[0].location.folder))
    return facts  # a server rule has copied it to a kept folder


def _outside(facts: Facts, outside: Sequence[Appearance], now: float) -> Facts:
    """Adds the step into INBOX or a kept folder, if the message was not there already."""
    last, left = facts.steps[-1], facts.last_step
    if left and left.place is Place.UNSURE:
        outside = [each for each in outside if not each.all_mail and not each.reread]
    elif last.place is Place.KEPT:
        outside = [each for each in outside if not each.all_mail]
    came = [each for each in outside if not each.reread]
    if not outside or (not came and last.by is By.IMAPSORT):
        return facts
    step = _step((came or outside)[0], By.USER if came else By.NOBODY, now)
    same_folder = step.place is Place.INBOX or step.folder == last.folder or not came
    return facts if step.place is last.place and same_folder else facts.then(step)


def _step(appearance: Appearance, by: By, now: float) -> Step:
    return Step(Place(appearance.role), by, now, appearance.location.folder)
