"""Why an account whose passes succeed may still not be sorting."""

from imapsort.learn.classifiers import CLASSIC_NEEDS, Label
from imapsort.rules import health
from imapsort.rules.plan import is_braking
from imapsort.store.models import Purpose
from imapsort.store.state import State

MOVES_IGNORED = (
    "The server says that it has moved mail, but leaves it where it was. Each pass tries again; "
    "see whether a mail client can move it, or ask your provider."
)


def stoppages(state: State) -> list[str]:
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
