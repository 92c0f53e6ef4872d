"""Bringing the state and the server in line with the config, before a pass looks."""

from collections.abc import Sequence

from imapsort import contacts
from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.rules.folders import Folder, Layout
from imapsort.rules.roles import STAYING, assign_roles
from imapsort.store.memos import ContactsFile
from imapsort.store.state import State


def prepare(state: State, session: Session, now: float) -> Layout:
    _follow_mailbox(state)
    _follow_contacts(state, now)
    return arrange_folders(state, session)


def arrange_folders(state: State, session: Session) -> Layout:
    """The server's folders, after making those that the config names and the server lacks.

    One that has just vanished may have been renamed, so it waits until a survey has looked.
    """
    layout = layout_of(state, session.list_folders())
    if not layout.to_create:
        return layout
    last_known, cursors = state.memos.folders.get().filing, state.cursors.all()
    wanted = {
        key: name for key, name in layout.to_create.items() if last_known.get(name) not in cursors
    }
    if state.is_scratch or state.account.shadow:
        return layout._replace(to_create=wanted).as_if_created()
    refusals = {}
    for key, name in wanted.items():
        try:
            session.create(name)
        except CommandRefusedError as refusal:
            refusals[key] = str(refusal)
    if len(refusals) < len(wanted):
        layout = layout_of(state, session.list_folders())
    problems = [
        refusals.get(key, f"The server does not list '{name}' once made; change `{key}`.")
        + f" {STAYING[key]}"
        for key, name in wanted.items()
        if key in layout.to_create
    ]
    return layout._replace(problems=(*layout.problems, *problems))


def layout_of(state: State, folders: Sequence[Folder]) -> Layout:
    return assign_roles(folders, state.account.folders, state.memos.folders.get().filing)


def _follow_mailbox(state: State) -> None:
    """When the config points the account at another mailbox, the old UIDs mean nothing."""
    if state.row.health().mailbox.casefold() != state.account.identity:
        with state.transaction():
            state.cursors.invalidate()
            state.downloads.clear()
            state.arrivals.clear()
            state.intents.clear()
            state.ledger.forget_locations()
            state.row.update(mailbox=state.account.mailbox)
            state.memos.clocks.reset()
            state.memos.reporters.reset()


def _follow_contacts(state: State, now: float) -> None:
    path = state.account.contacts
    fingerprint = contacts.fingerprint(path) if path else ""
    if fingerprint != state.memos.contacts.get().fingerprint:
        from imapsort.engine.people import note_contacts  # most passes do without

        book = contacts.read_contacts(path) if path else contacts.AddressBook([], [])
        with state.transaction():
            # An address book that cannot be read just now takes nobody's protection away.
            if book.contacts or not book.problems:
                note_contacts(state, book, now)
            state.memos.contacts.put(ContactsFile(fingerprint, book.problems))
