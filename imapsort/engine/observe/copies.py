"""Asking the server whether copies of a message are still there."""

from collections.abc import Iterable, Mapping, Sequence

from imapsort.engine.observe.listing import Listing
from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.rules.facts import Record
from imapsort.rules.folders import Folder, Layout
from imapsort.rules.location import Location
from imapsort.rules.survey import Cursor, Sighting
from imapsort.rules.whereabouts import junk_copies_in_doubt
from imapsort.store.ledger import Ledger

PURGE_CHECKED = 500  # of the latest in Junk


def check_junk_copies(
    ledger: Ledger,
    session: Session,
    layout: Layout,
    junk: Sequence[Listing],
    sightings: Sequence[Sighting],
    known: Mapping[bytes, Record],
    copied_to_inbox: Sequence[Record],
) -> dict[Location, bool]:
    """For some known copies in Junk, whether each is still there.

    They are those whose going would make a rescue, and the latest of all once Junk has shrunk.
    """
    wanted = junk_copies_in_doubt(sightings, known)
    wanted.update(each.location for each in copied_to_inbox if each.location)
    for listing in junk:
        if listing.before and listing.opened.size < listing.before.size + len(listing.news):
            wanted.update(ledger.latest_in(listing.folder.wire_name, PURGE_CHECKED))
    there = still_there(session, layout, wanted)
    return {location: location in there for location in wanted}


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
