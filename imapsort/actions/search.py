"""Finding mail in the log, and mail that stayed in INBOX.

A pass logs nothing for mail that stays. It gets a row, and so an ID, once someone looks for it.
"""

from collections.abc import Sequence

from imapsort.engine.standing import Standings
from imapsort.rules.facts import DAY, Record
from imapsort.rules.moves import Action
from imapsort.rules.senders import Standing
from imapsort.store.log import Event
from imapsort.store.state import State

RECENT = 30 * DAY


def search(state: State, text: str, since: float | None, now: float) -> list[Event]:
    """The rows with this text, and one for each recent message in INBOX that has it and no row."""
    text = text.casefold()

    def has_text(*fields: str) -> bool:
        return any(text in field.casefold() for field in fields)

    def is_sought(record: Record) -> bool:
        message = None if record.key in listed else state.ledger.message(record.key)
        return bool(message and has_text(message.sender, message.display_name, message.subject))

    rows = [each for each in state.log.since(since or 0) if has_text(each.sender, each.subject)]
    listed = {each.key for each in rows}
    return rows + _rows_of(state, list(filter(is_sought, state.inbox.since(since or now - RECENT))))


def blocked_in_inbox(state: State, names: frozenset[str]) -> list[Event]:
    """A row for each message in INBOX that these entries of the block list would have junked."""
    lists = state.account.lists._replace(block=names)
    standings = Standings(state.senders, state.account._replace(lists=lists))
    blocked = [each for each in state.inbox.since(0) if standings.of(each) is Standing.BLOCKED]
    return _rows_of(state, blocked)


def _rows_of(state: State, records: Sequence[Record]) -> list[Event]:
    """Each message's `stayed` row, which is added if it has none."""
    if not records:
        return []
    # Excerpts are read within the transaction, so that what `forget` has just erased stays so.
    with state.transaction():
        rows = state.log.stayed()
        state.log.add(
            Event(each.arrived, Action.STAYED, each.key, each.sender, message.subject, "in INBOX")
            for each in records
            if each.key not in rows and (message := state.ledger.message(each.key))
        )
    rows = state.log.stayed()
    return [rows[each.key] for each in records if each.key in rows]
