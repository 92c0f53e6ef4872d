"""Asking the server whether copies of a message are still there."""

from collections.abc import Iterable, Sequence

from imapsort.engine.observe.listing import Listing
from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.rules.folders import Folder, Layout
from imapsort.rules.location import Location
from imapsort.rules.survey import Cursor, Survey
from imapsort.rules.whereabouts import copied_since, junk_copies_in_doubt
from imapsort.store.state import State

PURGE_CHECKED = 500  # of the latest in Junk


def check_junk_copies(
    state: State, session: Session, survey: Survey, junk: Sequence[Listing]
) -> None:
    """Those whose going would make a rescue, and the latest of all once Junk has shrunk."""
    wanted = junk_copies_in_doubt(survey.sightings, survey.known)
    since = copied_since(state.row.health().last_success, survey.time)
    survey.copied_to_inbox = state.ledger.copied_to_inbox_since(since)
    wanted.update(filter(None, (each.location for each in survey.copied_to_inbox)))
    for listing in junk:
        before = survey.before.get(listing.folder.wire_name)
        if before and listing.opened.size < before.size + len(listing.news):
            wanted.update(state.ledger.latest_in(listing.folder.wire_name, PURGE_CHECKED))
    there = still_there(session, survey.layout, wanted)
    survey.in_junk = {location: location in there for location in wanted}


def still_there(session: Session, layout: Layout, locations: Iterable[Location]) -> set[Location]:
    """Those of these copies that exist and are not marked deleted."""
    wanted = set(locations)
    found = set()
    for name in sorted({location.folder for location in wanted}):
        if folder := layout.find(name):
            uidvalidity = session.open(folder).uidvalidity
            uids = sorted(each.uid for each in wanted if each[:2] == (name, uidvalidity))
            present = {row.uid for row in session.rows(uids) if not row.deleted}
            present |= session.unlisted.intersection(uids)
            found |= {Location(name, uidvalidity, uid) for uid in present}
    return found


def may_hide_a_copy(session: Session, folder: Folder, cursor: Cursor | None) -> bool:
    """Whether the folder holds mail that no pass has been able to read."""
    try:
        opened = session.open(folder)
        if not cursor or not cursor.carries_on(opened.uidvalidity, opened.uidnext):
            return True
        rows = session.rows_from(cursor.next_uid, opened, 1) + session.rows(list(cursor.revisit))
    except CommandRefusedError:
        return True
    return bool(session.unlisted) or any(not row.deleted for row in rows)
