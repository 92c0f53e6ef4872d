"""Writing down how each intent ended."""

from collections import Counter
from collections.abc import Sequence

from imapsort.mail.message import Message
from imapsort.rules.facts import By, Mark, Place, Step
from imapsort.rules.folders import Layout
from imapsort.rules.labels import label_of
from imapsort.rules.moves import Action, Arrival, Intent
from imapsort.store.log import Event
from imapsort.store.memos import Moves
from imapsort.store.state import State


class Outcomes:
    def __init__(self, state: State, layout: Layout, now: float, intents: Sequence[Intent]) -> None:
        self._state, self._layout, self._now = state, layout, now
        self._not_taken_back = Counter(each.key for each in intents)

    def done(self, intents: Sequence[Intent], *, originals_linger: bool) -> None:
        """The moves were made.

        Originals linger on a server that can only mark them deleted. Later passes look at them
        again, since undeleting one is a rescue.
        """
        if not intents:
            return
        with self._state.transaction():
            self._state.intents.drop(intents)
            self._note_verdicts(intents)
            self.log(intents)
            if self._state.memos.moves.get().ignored and not self._state.intents.all():
                self._state.memos.moves.reset()
            if originals_linger:
                uids = [each.source.uid for each in intents]
                self._state.cursors.look_again(intents[0].source.folder, uids)

    def move_ignored(self) -> None:
        """The server answered a MOVE with OK, and left the mail where it was."""
        self._state.memos.moves.put(Moves(ignored=True))

    def lost_track(self, intents: Sequence[Intent]) -> None:
        """The moves may have been made, so the ledger goes on expecting them."""
        if intents:
            with self._state.transaction():
                self._state.intents.drop(intents)

    def cancelled(self, intents: Sequence[Intent]) -> None:
        """The moves were not made, and will not be."""
        if intents:
            with self._state.transaction():
                self._state.intents.drop(intents)
                for intent in intents:
                    self._take_back(intent)

    def put_off(self, intents: Sequence[Intent], *, give_up: bool) -> None:
        """The moves are left to the next pass. With `give_up`, only so many times.

        One by the `junk` command is dropped, since the user is told that it was refused.
        """
        state = self._state
        with state.transaction():
            for intent in intents:
                given_up = give_up and state.strikes.add(intent.source, self._now)
                if not intent.action.is_asked:
                    self._take_back(intent)
                    state.arrivals.put([] if given_up else [Arrival(intent.key, intent.source)])
                if given_up or intent.action is not Action.UNDONE:
                    state.intents.drop([intent])

    def about_to_mark_read(self, intents: Sequence[Intent]) -> list[Intent]:
        """The intents, with a note on the disk that their read flag will be our doing."""
        state, marked = self._state, [each._replace(marked_read=True) for each in intents]
        with state.transaction():
            state.intents.put(marked)
            records = state.ledger.get_all(each.key for each in marked).values()
            state.ledger.put(
                [each._replace(facts=each.facts.marked(Mark.MARKED_READ)) for each in records]
            )
        return marked

    def log(self, intents: Sequence[Intent]) -> None:
        ledger = self._state.ledger
        records, events = ledger.get_all(each.key for each in intents), []
        for intent in intents:
            record = records[intent.key]
            labelled = label_of(record.facts) if intent.action.is_asked else None
            events.append(
                Event(
                    time=self._now,
                    action=intent.action,
                    key=intent.key,
                    sender=record.sender,
                    subject=(ledger.message(intent.key) or Message()).subject,
                    reason=intent.reason,
                    label=labelled.label if labelled else None,
                    score=intent.score,
                    folder=self._layout.name_of(intent.folder),
                )
            )
        self._state.log.add(events)

    def _note_verdicts(self, done: Sequence[Intent]) -> None:
        """Enters each move by the `junk` command in the ledger, now that it is made."""
        ledger = self._state.ledger
        junked = {each.key: each for each in done if each.action is Action.JUNKED}
        for key, record in ledger.get_all(junked).items():
            facts, (*earlier, last) = record.facts, record.facts.steps
            if not junked[key].copy:
                step = Step(Place.JUNK, By.UNDO, self._now, junked[key].folder)
                ledger.put([record._replace(facts=facts.then(step), location=None)])
            elif last[:2] == (Place.JUNK, By.USER):  # it was cut, and a pass took it for a drag
                step = Step(Place.JUNK, By.UNDO, last.time, last.folder)
                ledger.put([record._replace(facts=facts._replace(steps=(*earlier, step)))])

    def _take_back(self, intent: Intent) -> None:
        """Takes the move out of the ledger, unless another copy of the message may have moved."""
        if intent.action is Action.JUNKED:  # which enters it only once it is made
            return
        self._not_taken_back[intent.key] -= 1
        record = self._state.ledger.get(intent.key)
        if record and record.facts.last_moved_by_us and not self._not_taken_back[intent.key]:
            facts = record.facts.before_our_move()
            self._state.ledger.put([record._replace(facts=facts, location=intent.source)])
            self._state.cursors.look_again(intent.source.folder)
