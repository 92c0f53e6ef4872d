"""Commits what a survey found: the facts, the cursors and the arrivals, in one transaction."""

import math
from collections.abc import Mapping

from imapsort.engine import handover, upkeep
from imapsort.rules.facts import WEEK
from imapsort.rules.folders import Role
from imapsort.rules.interpret import Changes
from imapsort.rules.survey import Survey
from imapsort.store.cursors import Cursors
from imapsort.store.ledger import Ledger
from imapsort.store.state import State


def commit_changes(state: State, survey: Survey, changes: Changes) -> None:
    """Writes nothing if nothing has changed."""
    if not (changes.records or changes.intents or survey.cursors or survey.vanished):
        return
    with state.transaction():
        _follow_folders(state.ledger, state.cursors, survey, changes.renames)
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


def _follow_folders(
    ledger: Ledger, cursors: Cursors, survey: Survey, renames: Mapping[str, str]
) -> None:
    """Moves the cursors on, and lets the ledger follow folders and copies that are gone."""
    for old, new in renames.items():
        ledger.follow_rename(old, new)
    if gone := {location for location, there in survey.in_junk.items() if not there}:
        ledger.forget_locations(gone)
    for name in survey.vanished:
        cursors.drop(name)
        ledger.stop_waiting(name, math.inf)
    for name, cursor in survey.cursors.items():
        ledger.stop_waiting(name, math.inf if cursor.role is Role.IGNORED else survey.time - WEEK)
        if cursor != survey.before.get(name):
            cursors.put(name, cursor)
