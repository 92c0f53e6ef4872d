"""Between a survey and the ledger: what `interpret` needs to know, and committing what it found."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from imapsort.engine import handover, upkeep
from imapsort.engine.standing import Standings
from imapsort.engine.trainer import Trainer
from imapsort.learn.classifiers import Label
from imapsort.mail.message import Message
from imapsort.rules import crowds
from imapsort.rules.facts import WEEK, Mark, Record
from imapsort.rules.folders import Role
from imapsort.rules.interpret import Changes, Known
from imapsort.rules.labels import label_of, rescued_at
from imapsort.rules.newness import is_stamped_earlier
from imapsort.rules.survey import Survey
from imapsort.store.state import State


def recall(state: State, survey: Survey) -> Known:
    standings = Standings(state.senders, state.account)
    known = Known(
        state.intents.all(),
        is_protected=lambda record: standings.of(record).protected,
        awaited=state.posted.awaited() if survey.sightings else (),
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


def without_slips(changes: Changes, state: State, trainer: Trainer) -> Changes:
    """Marks the crossings of the Junk boundary that were tidying or accidents."""
    records = dict(changes.records)

    def note(some: Iterable[Record]) -> None:
        records.update([(each.key, each) for each in some])

    def messages(some: Sequence[Record]) -> list[Message]:
        return [
            Message.from_excerpt(changes.excerpts[each.key])
            if each.key in changes.excerpts
            else state.ledger.message(each.key) or Message()
            for each in some
        ]

    def count_kinds(some: Sequence[Record]) -> int:
        from imapsort.learn import likeness  # most passes need no NumPy

        return likeness.count_kinds(messages(some[-crowds.KINDS_SAMPLED :]))

    def examined(left: Sequence[Record]) -> list[Record]:
        plain = trainer.model().plain_spam(messages(left))
        found = [crowds.examined(each, it) for each, it in zip(left, plain, strict=True)]
        note(found)
        return found

    into_junk, leaving = crowds.crossings(records.values(), at=trainer.now)
    if len(into_junk) >= crowds.SLIP_MESSAGES and crowds.is_slip_into_junk(
        _good_mail(state, into_junk)
    ):
        note(map(crowds.as_slip, into_junk))
    overturned = False
    for folder, left in leaving.items():
        earlier = [
            each
            for each in state.ledger.crossed_since(trainer.now - crowds.TIDYING_SPAN)
            if each.key not in records and each.location and each.location.folder == folder
        ]
        others = state.ledger.count_in(folder) - len(earlier)
        tidied = crowds.tidied(examined(left), _unconfirmed(state, earlier), others, count_kinds)
        overturned |= any(each.key not in records for each in tidied)
        note([*tidied, *crowds.came_along(records.values(), tidied, others)])
        note(crowds.close_calls_along(records.values(), tidied, trainer.now))
    if state.memos.rescan.get().due:
        # Format 1 took all for rescues, and did not record how they looked.
        old = (records.get(each.key, each) for each in state.ledger.crossed_since(0))
        unexamined = (each for each in old if Mark.UNEXAMINED_RESCUE in each.facts.marks)
        for folder, left in crowds.crossings(unexamined)[1].items():
            others = state.ledger.count_in(folder) - len(left)
            note(crowds.tidied([], examined(left), others, count_kinds))
    if overturned:  # only a rebuild takes a verdict wholly out of the model
        with state.transaction():
            state.models.rebuild_by(0)
    return replace(changes, records=records)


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


def _unconfirmed(state: State, left_junk: Sequence[Record]) -> list[Record]:
    """A rescue stands, whatever leaves Junk after it, once its sender's other mail is kept."""
    standings = Standings(state.senders, state.account)
    rescues = Counter(each.speaker for each in left_junk if rescued_at(each.facts))
    return [
        each for each in left_junk if standings.history(each.speaker).kept <= rescues[each.speaker]
    ]


def _good_mail(state: State, dragged: Sequence[Record]) -> crowds.GoodMail:
    from imapsort.learn.likeness import is_on_list  # most passes need no NumPy
    from imapsort.learn.streams import is_mailing

    before = state.ledger.get_all(each.key for each in dragged).values()
    good = [each for each in before if (was := label_of(each.facts)) and was.label is Label.HAM]
    believed = state.examples.believed([each.key for each in good])
    records = [each for each in good if each.key in believed]
    standings = Standings(state.senders, state.account)
    # Many shops and newsletters may well be ended in one sitting.
    mail = ((each.speaker, state.ledger.message(each.key) or Message()) for each in records)
    senders = {sender for sender, it in mail if is_on_list(it) or not is_mailing(it)}
    regulars = sum(standings.history(sender).always_kept for sender in senders)
    in_all = state.examples.count()[Label.HAM]
    return crowds.GoodMail(records, len(good) - len(records), regulars, in_all)
