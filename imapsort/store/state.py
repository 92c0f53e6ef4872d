"""One account's part of the state file."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from imapsort.config.settings import Account
from imapsort.errors import BusyError
from imapsort.files import locked
from imapsort.store import accounts, database
from imapsort.store.cursors import Cursors, Downloads
from imapsort.store.dragged import Dragged
from imapsort.store.examples import Examples
from imapsort.store.inbox import Inbox
from imapsort.store.ledger import Ledger
from imapsort.store.log import Log
from imapsort.store.memos import Memos
from imapsort.store.models import Models
from imapsort.store.pending import Arrivals, Intents
from imapsort.store.posted import PostedMail
from imapsort.store.pruning import Pruning
from imapsort.store.reading_mark import ReadingMark
from imapsort.store.review import Review
from imapsort.store.senders import Senders
from imapsort.store.strikes import Strikes
from imapsort.store.watch_mark import WatchMark

LOCK_SECONDS = 60


class State:
    """The tables, as one account sees them."""

    def __init__(self, connection: sqlite3.Connection, account: Account, scratch: bool) -> None:
        self._connection = connection
        self.id = own = accounts.find_or_add(connection, account)
        found = (accounts.find(connection, other) for other in account.shares_with)
        self.group = sorted(filter(None, found))  # the others in it
        self.account = account
        self.is_scratch = scratch
        self.row = accounts.Accounts(connection, own)
        self.memos = Memos(connection, own)
        self.ledger = Ledger(connection, own)
        self.examples = Examples(connection, own, self.group)
        self.dragged = Dragged(connection, own, self.group)
        self.review = Review(connection, own)
        self.inbox = Inbox(connection, own)
        self.pruning = Pruning(connection, own)
        self.models = Models(connection, own, self.group)
        self.senders = Senders(connection, own, self.group)
        self.cursors = Cursors(connection, own)
        self.downloads = Downloads(connection, own)
        self.arrivals = Arrivals(connection, own)
        self.intents = Intents(connection, own)
        self.strikes = Strikes(connection, own)
        self.posted = PostedMail(connection, own)
        self.log = Log(connection, own)

    def transaction(self) -> contextlib.AbstractContextManager[None]:
        """Never held over a network call or long work: other accounts share the file."""
        return database.transaction(self._connection)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Held by whoever changes the account's facts or its mailbox."""
        lock = self._beside("lock")
        with contextlib.ExitStack() as stack:
            try:
                won = self.is_scratch or stack.enter_context(locked(lock, LOCK_SECONDS))
            except OSError as error:
                raise database.unwritable(self.account.database, error.strerror) from None
            if not won:
                raise BusyError("Another imapsort is still at work on this account; try later.")
            yield

    def drop_cache(self) -> None:
        """Before a long wait. The system caches the file too."""
        self._connection.execute("PRAGMA shrink_memory")

    def check_integrity(self) -> None:
        database.check_integrity(self._connection, self.account.database)

    @property
    def watch_mark(self) -> WatchMark:
        return WatchMark(self._beside("watch"))

    @property
    def reading_mark(self) -> ReadingMark:
        return ReadingMark(self._beside("reading"))

    def _beside(self, suffix: str) -> Path:
        """A file of the account's own, beside the state file."""
        return Path(f"{self.account.database.resolve()}.{self.id}.{suffix}")


@contextlib.contextmanager
def open_state(account: Account, *, scratch: bool = False) -> Iterator[State]:
    """With `scratch`, changes go to a throwaway copy."""
    with database.connect(account.database, scratch=scratch) as connection:
        yield State(connection, account, scratch)


def open_for_reading(account: Account) -> contextlib.AbstractContextManager[State]:
    """Creates no file where there is none."""
    return open_state(account, scratch=not account.database.exists())
