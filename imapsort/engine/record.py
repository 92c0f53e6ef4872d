"""Between a survey and the ledger: what `interpret` needs to know, and committing what it found."""

import math

from imapsort.engine import handover, upkeep
from imapsort.engine.standing import Standings
from imapsort.learn.classifiers import Label
from imapsort.rules.facts import WEEK, Mark
from imapsort.rules.folders import Role
from imapsort.rules.interpret import Changes, Known
from imapsort.rules.newness import is_stamped_earlier
from imapsort.rules.survey import Survey
from imapsort.store.state import State


def recall(state: State, survey: Survey) -> Known:
    standings = Standings(state.senders, state.account)
    known = Known(
        state.intents.all(),
        is_protected=lambda record: standings.of(record).protected,
        awaited=state.posted.awaited() if survey.sightings else (),
        looks_into_junk=state.account.rescue and survey.layout.unsure is not None,
    )
    if any(each.role is Role.TRASH for _, each, _ in survey.sightings):
        known = known._replace(good_examples=state.examples.count()[Label.HAM])
    if any(
        got and is_stamped_earlier(each.arrived, got.stamp) for _, each, got in survey.sightings
    ):
        known = known._replace(
            usually_stamped_earlier=state.ledger.share_marked(Mark.STAMPED_EARLIER),
            lately_stamped_earlier=handover.lately_stamped_earlier(
                state.memos.skipped.get(), survey.time
            ),
        )
    return known


def commit_changes(state: State, survey: Survey, changes: Changes) -> None:
    if not (changes.records or changes.intents or survey.cursors or survey.vanished):
        return
    with state.transaction():
        for old, new in changes.renames.items():
            state.ledger.follow_rename(old, new)
        if gone := {location for location, there in survey.in_junk.items() if not there}:
            state.ledger.forget_locations(gone)
        for name in survey.vanished:
            state.cursors.drop(name)
            state.ledger.stop_waiting(name, math.inf)
        for name, cursor in survey.cursors.items():
            ignored = cursor.role is Role.IGNORED
            state.ledger.stop_waiting(name, math.inf if ignored else survey.time - WEEK)
            if cursor != survey.before.get(name):
                state.cursors.put(name, cursor)
        changed = [each for key, each in changes.records.items() if each != survey.known.get(key)]
        state.ledger.put(changed)
        state.ledger.put_excerpts(changes.excerpts, replace=survey.rescan)
        if survey.sightings:
            from imapsort.engine import people  # most passes read no mail

            people.note_letters(state, changes.letters)
            people.note_writers(state, survey.sightings)
        if survey.rescan:
            state.models.rebuild_by(0)
        state.arrivals.put(changes.arrivals)
        state.intents.put(changes.intents)
        state.downloads.clear()
        handover.note_survey(state.memos, survey, changes, state.account.folders)
        upkeep.note_growth(state.memos.growth, len(changed))
        state.posted.note_seen(changes.ours_seen)
