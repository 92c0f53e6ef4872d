"""Lists what is new in each folder that has changed. Downloads nothing."""

import math
from collections.abc import Mapping, Sequence

from imapsort.engine.observe.listing import Listing
from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.rules import renames
from imapsort.rules.facts import WEEK
from imapsort.rules.folders import Folder, Layout, Role
from imapsort.rules.survey import Cursor, Sighting, vanished
from imapsort.store.ledger import Ledger

MAX_LISTED = 20_000  # of a folder's old mail


class Lister:
    def __init__(
        self,
        ledger: Ledger,
        session: Session,
        layout: Layout,
        before: Mapping[str, Cursor],
        now: float,
        *,
        rescan: bool,
    ) -> None:
        self._ledger, self._session, self._layout = ledger, session, layout
        self._before, self._week_ago, self._rescan = before, now - WEEK, rescan
        self._open_at_start = session.selected and session.selected.wire_name
        self._oldest_waiting = ledger.oldest_waiting()
        self.replaced: set[str] = set()  # folders with a known name and other UIDs
        self.problems: list[str] = []  # one for each folder that could not be listed

    def changed(
        self, folders: Sequence[Folder], *, anyway: bool = False, old_mail: bool = True
    ) -> list[Listing]:
        """A listing of each folder that has changed, or of each `anyway`.

        Without `old_mail`, a folder that is read for the first time is listed as empty.
        """
        layout, listings = self._layout, []
        filed_into = set(layout.filing.values())
        # New folders come last, since each may be one of the others under another name.
        for folder in sorted(folders, key=lambda each: each.wire_name not in self._before):
            name, role, filed = folder.wire_name, layout.roles[folder], folder in filed_into
            status = None if name == self._open_at_start else self._session.status(folder)
            old = self._before.get(name)
            unchanged = old and (old.role, old.status, old.filed_into) == (role, status, filed)
            due = self._oldest_waiting.get(name, math.inf) <= self._week_ago
            if anyway or due or self._rescan or not status or not unchanged:
                try:
                    listing = Listing(folder, role, self._session.open(folder), status, filed, old)
                    self._list(listing, old_mail)
                except CommandRefusedError as error:
                    if layout.is_essential(folder):
                        raise
                    self.problems.append(str(error))
                else:
                    listings.append(listing)
        return listings

    def _list(self, listing: Listing, old_mail: bool) -> None:
        opened, old = listing.opened, listing.before
        same_uids = old and old.carries_on(opened.uidvalidity, opened.uidnext)
        if old and old.role is not Role.IGNORED and not same_uids:
            self.replaced.add(listing.folder.wire_name)
        if old and same_uids and old.role is listing.role:
            self._list_since(listing, old)
        elif not old_mail:
            listing.next_uid = opened.uidnext or 1
            self._add_rows(listing, listing.next_uid, limit=1, news_from=math.inf)
        elif old or listing.role is not Role.KEPT:
            self._add_rows(listing, 1, MAX_LISTED, news_from=math.inf)
        else:
            self._list_new_folder(listing)

    def _list_new_folder(self, listing: Listing) -> None:
        opened, gone = listing.opened, vanished(self._before, self._layout)
        past = renames.past_of_new_folder(
            self._before, gone, self.replaced, opened.uidvalidity, opened.uidnext, opened.size
        )
        listing.among_spam = past.held_spam
        listing.next_uid = opened.uidnext or 1  # which shows whose UIDs it has, even if empty
        self._add_rows(listing, 1, MAX_LISTED, past.news_from)

    def _list_since(self, listing: Listing, old: Cursor) -> None:
        listing.next_uid = old.next_uid
        self._reread_flags(listing)
        if self._rescan or (listing.filed_into and not old.filed_into):
            self._add_rows(listing, 1, MAX_LISTED, old.next_uid, old.revisit)
        else:
            # INBOX has no limit, so that no arrival is passed over.
            limit = listing.opened.size if listing.role is Role.INBOX else MAX_LISTED
            self._add_rows(listing, old.next_uid, limit, old.next_uid, old.revisit)

    def _add_rows(
        self,
        listing: Listing,
        first: int,
        limit: int,
        news_from: float,
        revisit: Mapping[int, bool] | None = None,
    ) -> None:
        """Lists mail from the UID `first` on. Below `news_from` it may have been there before."""
        session, revisit = self._session, revisit or {}
        for row in session.rows_from(first, listing.opened, limit):
            if row.uid not in revisit:
                listing.add(row, reread=row.uid < news_from)
        for row in session.rows(list(revisit)):
            listing.add(row, reread=revisit[row.uid], revisited=True)
        for uid in session.unlisted:
            if uid >= first or uid in revisit:
                listing.next_uid = max(listing.next_uid, uid + 1)
                listing.try_again_later(uid, revisit.get(uid, uid < news_from))

    def _reread_flags(self, listing: Listing) -> None:
        """Reads the flags of mail without a label again, once it is touched or a week old."""
        name = listing.folder.wire_name
        if name not in self._oldest_waiting:
            return
        waiting = self._ledger.waiting_in(name, listing.opened.uidvalidity)
        due = {uid for uid, (_, arrived) in waiting.items() if arrived <= self._week_ago}
        touched = waiting.keys() & self._session.touched(sorted(waiting.keys() - due))
        for row in self._session.rows(sorted(due | touched)):
            if not row.deleted:
                appearance = listing.appearance(row, reread=True)
                listing.flags_reread.append(Sighting(waiting[row.uid][0], appearance, None))
