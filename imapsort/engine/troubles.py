"""Whether an account is sorting, and if not, why. `status` and the alarms both go by this."""

import enum
from typing import NamedTuple

from imapsort.learn.classifiers import CLASSIC_NEEDS, Label
from imapsort.rules import health
from imapsort.rules.plan import is_braking
from imapsort.store.models import Purpose
from imapsort.store.state import State

MOVES_IGNORED = (
    "The server says that it has moved mail, but leaves it where it was. Each pass tries again; "
    "see whether a mail client can move it, or ask your provider."
)


class Condition(enum.StrEnum):
    FAILING = "failing"
    NOT_STARTED = "not started"
    STOPPED = "stopped"  # nothing makes passes any more
    HELD_BACK = "held back"


class Halt(NamedTuple):
    """Why an account is not sorting."""

    condition: Condition
    reasons: list[str]
    began_after: float = 0  # a time at which it is known to have been sorting

    @property
    def reason(self) -> str:
        return " ".join(self.reasons)


def halt_of(state: State, now: float) -> Halt | None:
    """None while it is sorting."""
    found = state.row.health()
    last = found.last_success
    if found.last_error:
        return Halt(Condition.FAILING, [found.last_error], last or 0)
    if not last:
        reason = "Not moving mail yet: no pass has finished. Run `imapsort run`."
        return Halt(Condition.NOT_STARTED, [reason])
    if state.watch_mark.is_abandoned():
        reason = (
            "Not sorting: `imapsort watch` has ended, and no pass has run since. Start it again; "
            "`imapsort service` shows how to keep it running."
        )
        return Halt(Condition.STOPPED, [reason], last)
    if now - last > health.patience(state.memos.passes.get().intervals):
        reason = (
            f"Not sorting: the last pass was {health.in_words(now - last)} ago. See that its cron "
            "job or service still runs; `imapsort service` shows how to set one up."
        )
        return Halt(Condition.STOPPED, [reason], last)
    reasons = stoppages(state)
    return Halt(Condition.HELD_BACK, reasons) if reasons else None


def stoppages(state: State) -> list[str]:
    """Why an account whose passes succeed may still not be sorting."""
    memos, stored, found = state.memos, state.models.get(Purpose.SPAM), []
    if stored and stored.held_back:
        found.append(
            f"The self-check holds the newest model back: {stored.held_back}. The last sound one, "
            "or else the built-in knowledge, sorts meanwhile. See that Junk holds only spam and "
            "your other folders none."
        )
    if is_braking(memos.brake.get().regulars):
        found.append(
            "The self-check stopped the moves: much mail from senders whom you have always kept "
            "scores as spam. See that Junk holds no good mail, and run `imapsort retrain`."
        )
    if memos.skipped.get().passes >= health.PASSES_SKIPPING:
        found.append(
            "New mail keeps being skipped, as it looks old or the server will not give it; check "
            "the server's clock, and `imapsort sweep` sorts what was left."
        )
    if memos.moves.get().ignored:
        found.append(MOVES_IGNORED)
    if state.account.recipe.name != "default":
        counts, needs = state.examples.count(), CLASSIC_NEEDS
        if any(counts[label] < least for label, least in needs.items()):
            found.append(
                f"Not moving mail yet: a classic classifier needs {needs[Label.SPAM]} spam and "
                f"{needs[Label.HAM]} good messages."
            )
    return found
