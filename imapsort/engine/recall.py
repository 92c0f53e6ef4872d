"""Looks up what `interpret` needs to know of the state file."""

from imapsort.engine.handover import lately_stamped_earlier
from imapsort.engine.standing import Standings
from imapsort.learn.classifiers import Label
from imapsort.rules.facts import Mark
from imapsort.rules.folders import Role
from imapsort.rules.interpret import Known
from imapsort.rules.newness import is_stamped_earlier
from imapsort.rules.survey import Survey
from imapsort.store.state import State


def recall(state: State, survey: Survey) -> Known:
    """What bears on this survey. Counts over the ledger are made only if it calls for them."""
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
            lately_stamped_earlier=lately_stamped_earlier(state.memos.skipped.get(), survey.time),
        )
    return known
