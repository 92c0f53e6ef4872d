"""Putting imapsort's own messages into an INBOX exactly once, and moving old ones to Trash.

Each has a secret Message-ID, which is committed before the server hears of it. Once delivered it
is known by its UID, so that no copy or imitation of it is ever moved.
"""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from imapsort.engine.access import open_session
from imapsort.engine.prepare import layout_of
from imapsort.imap.replies import Row
from imapsort.imap.session import Session
from imapsort.mail.message import message_ids
from imapsort.rules.facts import WEEK
from imapsort.rules.folders import Layout
from imapsort.rules.interpret import DIGEST_DOMAIN
from imapsort.store.posted import Posted
from imapsort.store.state import State, open_state

UIDS_SOUGHT = 200  # other mail may be delivered just before ours, or trashed just after it
REMEMBERED = 4 * WEEK  # after which a message that has left INBOX is no longer awaited


class Lying(NamedTuple):
    """A message of ours, as it lies in INBOX."""

    posted: Posted
    row: Row
    message_id: str


class Postbox:
    """One account's INBOX, as the account `author` posts to it. Needs only the author's lock."""

    def __init__(self, author: int, state: State, session: Session, layout: Layout) -> None:
        self._author, self._posted, self._session = author, state.posted, session
        self.account, self.layout = state.account, layout

    def post(
        self,
        topic: str,
        occasion: float,
        now: float,
        compose: Callable[[str], bytes],
        tells_since: float = 0,
    ) -> Posted:
        """The one message for this topic and occasion, which is delivered unless it has been.

        `compose` gets its Message-ID, in angle brackets.
        """
        rows = self._posted.by(self._author, topic)
        earlier = next((each for each in rows if each.occasion == occasion), None)
        if earlier and (self._find([earlier]) or earlier.is_seen or earlier.uid_count <= 1):
            return earlier
        opened = self._session.open(self.layout.inbox)
        last = [] if opened.uidnext else self._session.rows_from(1, opened, limit=1)
        posted = Posted(
            earlier.message_id if earlier else f"{os.urandom(16).hex()}{DIGEST_DOMAIN}",
            self._author,
            topic,
            occasion,
            now,
            tells_since,
            opened.uidvalidity,
            first_uid=opened.uidnext or max((row.uid for row in last), default=0) + 1,
            uid_count=UIDS_SOUGHT,
        )
        self._posted.prune(now - REMEMBERED)
        self._posted.put(posted)
        self._session.append(self.layout.inbox, compose(f"<{posted.message_id}>"))
        self._find([posted])
        return posted

    def lying(self, topic: str, besides: float) -> list[Lying]:
        """The author's messages that have never left INBOX, but for that of one occasion."""
        rows = self._posted.by(self._author, topic)
        wanted = [each for each in rows if each.uids and each.occasion != besides]
        found = self._find(wanted)
        there = {each.posted.occasion for each in found}
        for each in wanted:
            if each.occasion not in there and self._session.unlisted.isdisjoint(each.uids):
                self._posted.put(each._replace(uid_count=0))
        return found

    def move_to_trash(self, messages: Sequence[Lying]) -> None:
        """One that a cut move has already copied there only loses its original."""
        session, trash = self._session, self.layout.trash
        if not trash or not messages:
            return
        latest = session.rows_from(1, session.open(trash), UIDS_SOUGHT + len(messages))
        in_trash = set(self._message_ids(latest).values())
        copied = [each.row.uid for each in messages if each.message_id in in_trash]
        uncopied = [
            each.row.uid for each in messages if each.row.uid not in copied and not each.row.deleted
        ]
        if session.open(self.layout.inbox, writable=True).uidvalidity != (
            messages[0].posted.uidvalidity
        ):
            return
        for batch in session.batches(uncopied):
            session.send_to(batch, trash)
            copied += [] if session.can_move else batch
        for batch in session.batches(copied):
            session.drop_duplicates(batch)

    def _find(self, wanted: Sequence[Posted]) -> list[Lying]:
        """Those that are in INBOX. Notes the UID of each."""
        if not wanted:
            return []
        opened = self._session.open(self.layout.inbox)
        wanted = [each for each in wanted if each.uidvalidity == opened.uidvalidity]
        uids = {uid for each in wanted for uid in each.uids if uid < (opened.uidnext or uid + 1)}
        rows = {row.uid: row for row in self._session.rows(sorted(uids))}
        ids, found = self._message_ids(list(rows.values())), []
        for each in wanted:
            matches = (uid for uid in each.uids if ids.get(uid, "").endswith(each.message_id))
            if uid := next(matches, None):
                if each.uid_count > 1:
                    self._posted.put(each._replace(first_uid=uid, uid_count=1))
                found.append(Lying(each, rows[uid], ids[uid]))
        return found

    def _message_ids(self, rows: Sequence[Row]) -> dict[int, str]:
        headers = self._session.peek([row.uid for row in rows], "MESSAGE-ID")
        return {
            uid: next(iter(message_ids(header.decode("latin-1"))), "")
            for uid, header in headers.items()
        }


@contextlib.contextmanager
def open_postbox(state: State, stop: threading.Event | None = None) -> Iterator[Postbox]:
    """Logs in to the account that `digest_to` names."""
    assert state.account.recipient
    with open_state(state.account.recipient) as theirs, open_session(theirs, stop) as session:
        yield Postbox(state.id, theirs, session, layout_of(theirs, session.list_folders()))
