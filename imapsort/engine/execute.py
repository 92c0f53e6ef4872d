"""Carries out the recorded intents, and finishes those that were cut."""

import itertools
from collections.abc import Collection, Mapping, Sequence

from imapsort.engine.intend import is_still_wanted
from imapsort.engine.observe.copies import may_hide_a_copy, still_there
from imapsort.engine.outcomes import Outcomes
from imapsort.engine.troubles import MOVES_IGNORED
from imapsort.errors import CommandRefusedError, MailboxFullError
from imapsort.imap.replies import Row
from imapsort.imap.session import Session
from imapsort.rules.facts import Mark, Record
from imapsort.rules.folders import Folder, Layout, Role
from imapsort.rules.location import Location
from imapsort.rules.moves import Action, Copy, Intent, Next, Original, next_step
from imapsort.store.state import State

MAX_REFUSALS = 10


def execute(
    state: State, session: Session, layout: Layout, now: float, *, by_hand: bool = False
) -> list[str]:
    """Carries out every intent, and gives a sentence for each lesser move that was refused.

    The refusal of a move to Junk, or of one that a command asked for, is raised once the others
    are done. With `by_hand`, so is a move that the server confirmed and did not make.
    """
    intents = state.intents.all()
    outcomes = Outcomes(state, layout, now, intents)
    if state.is_scratch:  # a dry run logs the moves as if they were made
        outcomes.log(intents)
        return []
    for intent in [each for each in intents if each.resumed][:1]:
        # A server that only claims to have MOVE has left a copy, which must not be made again.
        source, target = layout.find(intent.source.folder), layout.find(intent.folder)
        session.confirm_move(source or layout.inbox, target or layout.junk)
    copies: set[Location] = set()
    is_atomic = session.can_move and not state.memos.moves.get().ignored
    if not is_atomic:
        intents = _without_those_in_doubt(state, session, layout, intents)
        copies = still_there(session, layout, (each.copy for each in intents if each.copy))
    mover = _Mover(state, session, layout, outcomes, copies, is_atomic=is_atomic)
    for name, group in itertools.groupby(intents, key=lambda intent: intent.source.folder):
        mover.move_from(layout.find(name), list(group))
    for action, refusal in mover.refusals:
        if action in (Action.MOVED, Action.UNDONE, Action.JUNKED):
            raise refusal
    if by_hand and mover.was_ignored:
        raise CommandRefusedError(MOVES_IGNORED)
    return [str(refusal) for _, refusal in mover.refusals]


def _without_those_in_doubt(
    state: State, session: Session, layout: Layout, intents: Sequence[Intent]
) -> list[Intent]:
    """A cut move waits while its copy could be among mail that the server will not show."""
    unseen = [each for each in intents if each.resumed and not each.copy]
    unclear = {
        name
        for name in {each.folder for each in unseen}
        if (target := layout.find(name))
        and layout.roles[target] is not Role.IGNORED
        and may_hide_a_copy(session, target, state.cursors.all().get(name))
    }
    waiting = {each for each in unseen if each.folder in unclear}
    return [each for each in intents if each not in waiting]


class _Mover:
    def __init__(
        self,
        state: State,
        session: Session,
        layout: Layout,
        outcomes: Outcomes,
        copies: Collection[Location],
        *,
        is_atomic: bool,
    ) -> None:
        """`copies` are those that cut moves have left, and that are still there.

        Where a move `is_atomic`, an unfinished one has left none.
        """
        self._state, self._session, self._layout = state, session, layout
        self._outcomes, self._copies, self._is_atomic = outcomes, copies, is_atomic
        self.was_ignored = False
        self.refusals: list[tuple[Action | None, CommandRefusedError]] = []

    def move_from(self, folder: Folder | None, intents: list[Intent]) -> None:
        rows: dict[Location, Row] = {}
        if folder:
            uidvalidity = self._session.open(folder, writable=True).uidvalidity
            found = self._session.rows(_uids(intents))
            rows = {Location(folder.wire_name, uidvalidity, row.uid): row for row in found}
            # One that the server will not list just now may well be there, so its intent waits.
            intents = [each for each in intents if each.source.uid not in self._session.unlisted]
        records = self._state.ledger.get_all(each.key for each in intents)
        steps: dict[Next, list[Intent]] = {step: [] for step in Next}
        for intent in intents:
            step = self._next_step(intent, rows.get(intent.source), records[intent.key])
            steps[step].append(intent)

        for batch in self._batches(steps[Next.DROP_ORIGINAL]):
            self._session.drop_duplicates(_uids(batch))
        self._done(steps[Next.DONE] + steps[Next.DROP_ORIGINAL])
        self._outcomes.lost_track(steps[Next.LOST_TRACK])
        staying = steps[Next.CANCEL] + steps[Next.DROP_COPY]
        self._mark_unread([each for each in staying if each.source in rows])
        self._outcomes.cancelled(steps[Next.CANCEL])
        self._send_those_wanted(steps[Next.SEND], records)
        for intent in steps[Next.DROP_COPY]:
            self._drop_copy(intent)

    def _next_step(self, intent: Intent, row: Row | None, record: Record) -> Next:
        seen = Copy.SEEN if intent.copy else Copy.NEVER_SEEN
        return next_step(
            _original(intent, row),
            Copy.THERE if intent.copy in self._copies else seen,
            resumed=intent.resumed,
            asked=intent.action.is_asked,
            overruled=not record.facts.last_moved_by_us,
            can_move=self._is_atomic,
        )

    def _send_those_wanted(
        self, intents: Sequence[Intent], records: Mapping[bytes, Record]
    ) -> None:
        def target_of(intent: Intent) -> Folder | None:
            wanted = not intent.resumed or is_still_wanted(
                intent, self._state.account, self._layout
            )
            return self._layout.find(intent.folder) if wanted else None

        for target, group in itertools.groupby(intents, key=target_of):
            for batch in self._batches(list(group)):
                if target:
                    self._send(self._with_read_flag_set(batch, records), target)
                else:
                    self._put_off(batch, give_up=False)

    def _with_read_flag_set(
        self, batch: list[Intent], records: Mapping[bytes, Record]
    ) -> list[Intent]:
        """`mark_read` sets it before the move, while the UID is known. `undo` clears it again."""
        ours = [each for each in batch if Mark.MARKED_READ in records[each.key].facts.marks]
        self._set_read([each for each in ours if each.action is Action.UNDONE], False)
        if self._state.account.mark_read and batch[0].action is Action.MOVED:
            batch = self._outcomes.about_to_mark_read(batch)
            self._set_read(batch, True)
        return batch

    def _mark_unread(self, staying: Sequence[Intent]) -> None:
        self._set_read([each for each in staying if each.marked_read], False)

    def _set_read(self, intents: Sequence[Intent], read: bool) -> None:
        try:
            if intents:
                self._session.set_read(_uids(intents), read)
        except CommandRefusedError as refusal:  # the move matters more
            self.refusals.append((None, refusal))

    def _send(self, intents: Sequence[Intent], target: Folder) -> None:
        uids = _uids(intents)
        try:
            ignored = self._session.send_to(uids, target)
        except CommandRefusedError as refusal:
            # Those that are gone stay recorded: the next pass sees where they went.
            left = {row.uid for row in self._session.rows(uids)} | self._session.unlisted
            for intent in (each for each in intents if each.source.uid in left):
                if len(intents) > 1 and len(self.refusals) < MAX_REFUSALS:
                    self._send([intent], target)
                else:
                    self.refusals.append((intent.action, refusal))
                    self._put_off([intent], give_up=not isinstance(refusal, MailboxFullError))
            return
        if not self._session.can_move:
            self._session.drop_duplicates(uids)
        if ignored:  # their intents wait for the next pass, which sees whether a copy was made
            self.was_ignored = True
            self._outcomes.move_ignored()
        self._done([each for each in intents if each.source.uid not in ignored])

    def _drop_copy(self, intent: Intent) -> None:
        assert intent.copy
        folder = self._layout.find(intent.copy.folder)
        if (
            folder
            and self._session.open(folder, writable=True).uidvalidity == intent.copy.uidvalidity
        ):
            self._session.drop_duplicates([intent.copy.uid])
        self._outcomes.cancelled([intent])

    def _put_off(self, intents: Sequence[Intent], *, give_up: bool) -> None:
        self._mark_unread(intents)
        self._outcomes.put_off(intents, give_up=give_up)

    def _done(self, intents: Sequence[Intent]) -> None:
        can_remove = self._session.capabilities & {"MOVE", "UIDPLUS"}
        self._outcomes.done(intents, originals_linger=not can_remove)

    def _batches(self, intents: Sequence[Intent]) -> list[list[Intent]]:
        by_uid = {each.source.uid: each for each in intents}
        return [[by_uid[uid] for uid in batch] for batch in self._session.batches(list(by_uid))]


def _original(intent: Intent, row: Row | None) -> Original:
    if row is None:
        return Original.GONE
    if row.deleted:
        return Original.MARKED_DELETED
    touched = row.answered_or_flagged or (row.read and not intent.marked_read)
    return Original.TOUCHED if touched else Original.UNTOUCHED


def _uids(intents: Sequence[Intent]) -> list[int]:
    return [each.source.uid for each in intents]
