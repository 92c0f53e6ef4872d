"""Committing a plan: each move is on the disk, and in the ledger, before the server hears of it."""

from collections.abc import Sequence

from imapsort.config.settings import Account
from imapsort.rules.decide import Case, Policy
from imapsort.rules.facts import By, Mark, Place, Record, Step
from imapsort.rules.folders import Folder, Layout
from imapsort.rules.moves import Action, Intent
from imapsort.rules.plan import Plan
from imapsort.store.log import Event
from imapsort.store.memos import Brake
from imapsort.store.state import State

_PLACES = {
    Action.MOVED: Place.JUNK,
    Action.SET_ASIDE: Place.UNSURE,
    Action.FILED: Place.KEPT,
    Action.RESCUED: Place.INBOX,
}
_SUSPECT = (Action.MOVED, Action.SET_ASIDE, Action.WARNED)


def policy_of(account: Account, layout: Layout) -> Policy:
    unsure, mailings = (
        each.wire_name if each else None for each in (layout.unsure, layout.mailings)
    )
    rescue_to = layout.inbox.wire_name if account.rescue else None
    return Policy(layout.junk.wire_name, unsure, rescue_to, mailings)


def is_still_wanted(intent: Intent, account: Account, layout: Layout) -> bool:
    """Whether the config and the folders still allow a move that an earlier pass planned."""
    if intent.action.is_asked:
        return True
    is_from_inbox = intent.source.folder == layout.inbox.wire_name
    targets: dict[Action, list[Folder | None]] = {
        Action.MOVED: [layout.junk],
        Action.SET_ASIDE: [layout.unsure if account.rescue or is_from_inbox else None],
        Action.FILED: [*layout.filing.values(), layout.mailings],
        Action.RESCUED: [layout.inbox if account.rescue else None],
    }
    wire_names = [folder.wire_name for folder in targets[intent.action] if folder]
    return not account.shadow and intent.folder in wire_names


def commit_plan(
    state: State, cases: Sequence[Case], plan: Plan, layout: Layout, now: float, *, shadow: bool
) -> None:
    if not cases:
        return
    intents, logged = [], []
    changed: dict[bytes, Record] = {}
    for (record, subject, found, arrival), decision in zip(cases, plan.decisions, strict=True):
        action, folder, reason = decision
        score = found.opinion.score
        if not action or not arrival:
            continue
        if shadow or action is Action.WARNED:
            logged.append(
                Event(
                    time=now,
                    action=action if action is Action.WARNED else action.shadowed,
                    key=record.key,
                    sender=record.sender,
                    subject=subject,
                    reason=reason,
                    score=score,
                    folder=layout.name_of(folder),
                )
            )
            if action in _SUSPECT and record.facts.place is Place.INBOX:
                # Reading it, or leaving it unread, must not make it good mail.
                changed[record.key] = record._replace(facts=record.facts.marked(Mark.SUSPECTED))
            continue
        intents.append(Intent(record.key, arrival.location, folder, action, reason, score))
        facts = record.facts.then(Step(_PLACES[action], By.IMAPSORT, now, folder))
        changed[record.key] = record._replace(facts=facts, location=None)
    with state.transaction():
        state.arrivals.drop(case.arrival for case in cases if case.arrival)
        state.ledger.put(changed.values())
        state.ledger.note_assessed(
            now, (it.record.key for it in cases if not it.record.facts.last_in_junk)
        )
        state.intents.put(intents)
        state.log.add(logged)
        state.memos.brake.put(Brake(plan.regulars))
