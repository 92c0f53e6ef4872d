"""How an account is doing, from the state file alone."""

import time
from collections import Counter
from dataclasses import dataclass

from imapsort.engine.gather import closest_calls, uncorrected
from imapsort.engine.troubles import Halt, halt_of, stoppages
from imapsort.learn.classifiers import Label
from imapsort.learn.examples import LeftOut
from imapsort.rules.facts import DAY, WEEK, Place
from imapsort.rules.labels import rescued_at
from imapsort.rules.moves import Action
from imapsort.store.accounts import Health
from imapsort.store.log import Event
from imapsort.store.state import State

RECENT = 30 * DAY
WEEKS = 12


@dataclass(frozen=True)
class Status:
    health: Health
    halt: Halt | None
    stoppages: list[str]
    problems: list[str]  # that stop no sorting
    examples: dict[Label, int]
    shared: int  # examples from the others in its group
    left_out: Counter[tuple[Label, LeftOut]]
    moves: Counter[Action]  # recent ones
    rescued: int  # of those moved
    missed: int
    waiting: int  # in the unsure folder
    weeks: list[int]  # spam moved in each, oldest first
    closest_calls: list[Event]
    warned: list[Event]  # of possible impostors that came lately, and are still in INBOX

    @property
    def healthy(self) -> bool:
        return self.halt is None


def status(state: State) -> Status:
    now, found, passes = time.time(), state.row.health(), state.memos.passes.get()
    moves = [each for each in state.log.since(now - WEEKS * WEEK) if each.score is not None]
    junked = [each for each in moves if each.action.meant is Action.MOVED]
    by_week = Counter(max(int((now - each.time) // WEEK), 0) for each in junked)
    recent = [each for each in junked if each.time >= now - RECENT]
    records = state.ledger.get_all(each.key for each in recent)
    set_aside = [each for each in moves if each.action is Action.SET_ASIDE]
    warned = [each for each in moves if each.action is Action.WARNED]
    noticed = {each.key for each in moves if each.action.meant in (Action.MOVED, Action.SET_ASIDE)}
    as_now = Action.WOULD_MOVE if state.account.shadow else Action.MOVED
    return Status(
        found,
        halt=halt_of(state, now),
        stoppages=stoppages(state),
        problems=list(passes.problems),
        examples=state.examples.count(),
        shared=state.examples.count_shared(),
        left_out=state.examples.count_left_out(),
        moves=Counter(each.action for each in moves if each.time >= now - RECENT),
        rescued=sum(rescued_at(each.facts) is not None for each in records.values()),
        missed=sum(each.key not in noticed for each in state.review.missed(now - RECENT)),
        waiting=len(uncorrected(state, set_aside)),
        warned=_still_in_inbox(state, [it for it in warned if it.time >= now - RECENT]),
        weeks=[by_week[ago] for ago in reversed(range(WEEKS))],
        closest_calls=closest_calls(
            [it for it in uncorrected(state, recent) if it.action is as_now]
        ),
    )


def _still_in_inbox(state: State, events: list[Event]) -> list[Event]:
    """Less those that the user has had `forget` erase."""
    records = state.ledger.get_all(each.key for each in events).values()
    there = {each.key for each in records if each.location and each.facts.place is Place.INBOX}
    return [each for each in events if each.key in there and each.reason]
