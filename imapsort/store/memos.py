"""What one pass notes for the next: small records, each written by one module.

To add one, define its record, with a default for every field, and give it a line in `Memos`.
Fields are stored by name, as JSON, so renaming one needs a migration.
"""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from imapsort.rules.survey import Clocks
from imapsort.store.table import AccountTable


class ContactsFile(NamedTuple):
    """The `contacts` file, as it was last read."""

    fingerprint: str = ""
    problems: Sequence[str] = ()


class Brake(NamedTuple):
    """How the latest mail from senders whose mail is always kept has scored."""

    regulars: Sequence[tuple[int, bool]] = ()


class Digests(NamedTuple):
    made_at: float | None = None  # the last one, or when the setting was first seen
    empty_at: int | None = None  # the ledger's revision when there was nothing to tell


class FatalMail(NamedTuple):
    """The messages that were being read when a pass died, by their marks."""

    died_once: Sequence[str] = ()
    died_twice: Sequence[str] = ()
    reports: Mapping[str, tuple[float, str]] = {}  # when each was first left alone, and a sentence


class FolderNames(NamedTuple):
    """The folders as the last pass found them, for commands that do not connect."""

    junk: str = "Junk"  # as people read it
    kept: Mapping[str, str] = {}  # the same, by wire name
    filing: Mapping[str, str] = {}  # the wire name of each folder in `file_into` or `mailings`

    def current(self, name: str) -> str:
        """What the folder with this name in the config is called now."""
        return self.kept.get(self.filing.get(name, ""), name)


class Growth(NamedTuple):
    since_pruning: int = 0  # messages recorded


class Moves(NamedTuple):
    ignored: bool = False  # a MOVE that was answered OK has left its mail in place


class Passes(NamedTuple):
    intervals: Sequence[float] = ()  # between the latest ones
    problems: Sequence[str] = ()  # of the last one
    warned_at: Mapping[str, float] = {}  # of each lasting trouble


class Reporters(NamedTuple):
    """The servers that wrote Authentication-Results headers on the latest mail in INBOX."""

    counts: Mapping[str, float] = {}  # "" counts all messages

    def trusted(self) -> str | None:
        from imapsort.mail.authentication import usual_reporter  # most passes read no mail

        counts = {name: round(count) for name, count in self.counts.items()}
        return usual_reporter(counts, counts.pop("", 0))


class Deliveries(NamedTuple):
    """What good mail has shown of how mail reaches the account; see mail/delivery."""

    revision: int = 0  # of the ledger, when this was last learned
    relays: Sequence[str] = ()
    banners: Sequence[str] = ()
    subject_tags: Sequence[str] = ()


class Rescan(NamedTuple):
    due: bool = False  # the next pass reads every folder again


class Skipped(NamedTuple):
    """Mail that came to INBOX and was not sorted."""

    passes: int = 0  # in a row that left all of their new mail unsorted
    stamped_earlier: int = 0  # messages in a row whose headers say that they came long ago
    stamped_earlier_at: float = 0  # when the last of those came


class _Record(Protocol):
    def _asdict(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=_Record)


class Memo(AccountTable, Generic[R]):
    """One record of one account's, read and written whole."""

    def __init__(
        self, connection: sqlite3.Connection, account: int, name: str, record: Callable[..., R]
    ) -> None:
        super().__init__(connection, account)
        self._name, self._record = name, record

    def get(self) -> R:
        sql = "SELECT fields FROM memos WHERE account = ?1 AND name = ?2"
        row = self._run(sql, self._name).fetchone()
        return self._record(**json.loads(row[0])) if row else self._record()

    def put(self, record: R) -> None:
        sql = "INSERT OR REPLACE INTO memos VALUES (?1, ?2, ?3)"
        self._run(sql, self._name, json.dumps(record._asdict()))

    def reset(self) -> None:
        self._run("DELETE FROM memos WHERE account = ?1 AND name = ?2", self._name)


class Memos:
    """Anyone may read or reset one. The module named beside it writes it, under the lock."""

    def __init__(self, connection: sqlite3.Connection, account: int) -> None:
        def memo(name: str, record: Callable[..., R]) -> Memo[R]:
            return Memo(connection, account, name, record)

        self.contacts = memo("contacts", ContactsFile)  # engine/prepare
        self.brake = memo("brake", Brake)  # engine/intend
        self.clocks = memo("clocks", Clocks)  # engine/handover
        self.deliveries = memo("deliveries", Deliveries)  # engine/delivery
        self.digests = memo("digests", Digests)  # engine/digest
        self.fatal_mail = memo("fatal_mail", FatalMail)  # engine/observe/fatal
        self.folders = memo("folders", FolderNames)  # engine/handover
        self.growth = memo("growth", Growth)  # engine/upkeep
        self.moves = memo("moves", Moves)  # engine/outcomes
        self.passes = memo("passes", Passes)  # engine/upkeep
        self.reporters = memo("reporters", Reporters)  # engine/handover
        self.rescan = memo("rescan", Rescan)  # the migrations
        self.skipped = memo("skipped", Skipped)  # engine/handover
