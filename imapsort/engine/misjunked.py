"""Good mail in the provider's Junk, as the digest and `setup` list it."""

import math

from imapsort.digest.content import Item
from imapsort.engine.standing import Standings
from imapsort.learn import classifiers
from imapsort.rules.facts import Mark
from imapsort.rules.senders import Standing
from imapsort.store.state import State

# The likeliest mistake first.
_REASONS = _KNOWN, _REAL, _READS_WELL, _KNOWN_BUT_ODD = (
    "you know this sender",
    "it looks like a real letter or notice",
    "it may be a real letter",
    "you know this sender, but it reads like spam",
)


def good_looking_in_junk(state: State, since: float, until: float = math.inf) -> list[Item]:
    """What came there in that time and was not learned as spam, the likeliest mistakes first.

    Scams and impostors are not learned either, when they read like the user's own mail. Calling
    those good would do harm, so a stranger's mail must look good to the built-in knowledge too.
    """
    standings = Standings(state.senders, state.account)
    mail = [
        (record, message)
        for record in state.review.unlearned_in_junk(since)
        if record.facts.steps[0].time <= until
        and (message := state.ledger.message(record.key))
        and standings.of(record) is not Standing.BLOCKED
        and not standings.impostor(record, message)
    ]
    if not mail:
        return []
    from imapsort.learn.check import is_wrongly_junked  # most digests need no NumPy

    built_in = classifiers.create(classifiers.Recipe())
    opinions = built_in.assess([it for _, it in mail], [standings.ties(it) for _, it in mail])
    junk, ranked = state.memos.folders.get().junk, []
    for (record, message), opinion in zip(mail, opinions, strict=True):
        if Mark.PROTECTED_SENDER in record.facts.marks:
            why = _KNOWN if opinion.built_in < 0 else _KNOWN_BUT_ODD
        elif is_wrongly_junked(message, opinion):
            why = _REAL
        elif opinion.built_in < 0 and opinion.kinds.is_personal:
            why = _READS_WELL
        else:
            continue
        item = Item(
            sender=record.sender,
            name=message.display_name,
            subject=message.subject,
            time=record.arrived,
            folder=junk,
            reason=why,
            probability=None,
            id=None,
        )
        ranked.append((_REASONS.index(why), opinion.built_in, item))
    return [item for *_, item in sorted(ranked, key=lambda each: each[:2])]
