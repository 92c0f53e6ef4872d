"""The commands that imapsort sends. EXPUNGE and CLOSE are not among them, and must never be:
they destroy whatever the user has marked deleted.
"""

import contextlib
import re
import threading
from collections.abc import Callable, Iterator, Sequence

from imapsort.config.settings import Account
from imapsort.errors import CommandRefusedError, ImapsortError
from imapsort.imap import downloads, wire
from imapsort.imap.channel import UIDS_PER_COMMAND, Channel
from imapsort.imap.folders import Folders
from imapsort.imap.replies import Opened, Row
from imapsort.imap.responses import Untagged
from imapsort.imap.rows import RowReader
from imapsort.imap.transport import RefusalError, Transport
from imapsort.rules.folders import Folder

_UNUSED_UID = 2**32 - 1  # no message can have it, or its folder would have no next UID
_NOT_IMPLEMENTED = r"(?i)not (?:supported|implemented)|unsupported|(?:unknown|unrecogni.ed) command"


class Session:
    def __init__(
        self, transport: Transport, account: Account, read_only: bool, stop: threading.Event
    ) -> None:
        self.transport = transport
        self.account = account
        self.channel = Channel(transport, account, stop)
        self.selected: Folder | None = None
        self._read_only = read_only
        self._folders = Folders(self.channel)
        self._rows = RowReader(self.channel)

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            # Every write has been answered, so the answer to this is not worth a round trip.
            with contextlib.suppress(OSError):
                self.transport.send(b"last LOGOUT\r\n")
        self.abandon()

    def abandon(self) -> None:
        with contextlib.suppress(OSError):
            self.transport.shutdown()

    def greet(self, identity: dict[str, str]) -> None:
        """What must follow a login. It goes out with the next command, and may be refused."""
        self.channel.learn_capabilities()
        if "ID" in self.capabilities:  # some servers open no folder without it
            fields = " ".join(wire.quoted(each) for pair in identity.items() for each in pair)
            self.transport.queue(f"ID ({fields})")
        self._folders.ask_for_namespaces()

    @property
    def capabilities(self) -> frozenset[str]:
        """In upper case, less those that the server turned out not to have."""
        return self.channel.capabilities

    def list_folders(self) -> list[Folder]:
        """With each folder's status, where one command can give it."""
        return self._folders.all()

    def status(self, folder: Folder) -> str | None:
        """A value that changes when the folder does, or None if only opening it can tell.

        It may be as old as the list of folders, and that of the open folder older still
        (RFC 9051, 6.3.11).
        """
        return self._folders.status(folder, self.selected)

    def open(self, folder: Folder, *, writable: bool = False) -> Opened:
        if writable:
            self._require_writable()
        self.selected = None
        self._rows = RowReader(self.channel, gmail_labels=folder.all_mail)
        opened = self._folders.open(folder, writable)
        self.selected = folder
        return opened

    def rows_from(self, first_uid: int, opened: Opened, limit: int) -> list[Row]:
        """The open folder's messages from a UID on. Of many, about the last `limit`."""
        return self._rows.rows_from(first_uid, opened, limit)

    def rows(self, uids: Sequence[int]) -> list[Row]:
        """Those of these messages that are still in the open folder, less any `unlisted`."""
        return self._rows.rows(uids)

    @property
    def unlisted(self) -> set[int]:
        """UIDs that the server failed to list since the folder was opened. They are not gone."""
        return self._rows.unlisted

    def touched(self, uids: Sequence[int]) -> list[int]:
        """Those of these messages that are read, answered or flagged."""
        return self._rows.touched(uids)

    def peek(self, uids: Sequence[int], fields: str = "FROM SUBJECT LIST-ID") -> dict[int, bytes]:
        """These header lines of each message, as far as the server gives them."""
        return downloads.peek(self.channel, uids, fields)

    def downloads(
        self, batches: Sequence[Sequence[int]], size: int
    ) -> Iterator[tuple[Sequence[int], dict[int, bytes]]]:
        """Each batch, with the first `size` bytes of each message that the server will give.

        The next is on its way while the caller reads one. No flag changes.
        """
        return downloads.downloads(self.channel, batches, size)

    def batches(self, uids: Sequence[int], most: int = UIDS_PER_COMMAND) -> list[Sequence[int]]:
        return self.channel.batches(uids, most)

    @property
    def can_move(self) -> bool:
        """Can turn false in `send_to`, so ask after it whether there are originals to drop."""
        return "MOVE" in self.capabilities

    def confirm_move(self, source: Folder, target: Folder) -> None:
        """Makes `can_move` sure, by moving no message.

        For resuming a cut move: if the server only claims to have MOVE, a copy was made.
        """
        if self.can_move:
            self.open(source, writable=True)
            with contextlib.suppress(CommandRefusedError):
                self._move(str(_UNUSED_UID), target)

    def send_to(self, uids: Sequence[int], target: Folder) -> set[int]:
        """Moves where the server can. Otherwise it copies, and the originals are left to drop.

        Returns those that the server claims to have moved, and has left where they were.
        """
        self._require_writable()
        expunged = self._move(wire.uid_set(uids), target)
        if expunged is None:
            with self.channel.doing(f"move mail to {target.name}"):
                self.channel.client.copy(wire.uid_set(uids), target.wire_name)
        # Nothing ever leaves Gmail's All Mail by a move to a label.
        elif expunged < len(uids) and not (self.selected and self.selected.all_mail):
            return {row.uid for row in self.rows(uids) if not row.deleted}
        return set()

    def drop_duplicates(self, uids: Sequence[int]) -> None:
        """Only for messages known to have a copy elsewhere. Without UIDPLUS, stops at the mark."""
        what = "remove the original of a copied message"
        self._store(uids, "+FLAGS.SILENT (\\Deleted)", what, stoppable=False)
        self._use(
            "UIDPLUS",
            what,
            lambda: self.channel.client.uid_expunge(wire.uid_set(uids)),
            stoppable=False,
        )

    def set_read(self, uids: Sequence[int], read: bool) -> None:
        """The folder must be open for writing."""
        change = f"{'+' if read else '-'}FLAGS.SILENT (\\Seen)"
        self._store(uids, change, f"mark mail as {'read' if read else 'unread'}")

    def create(self, name: str) -> None:
        """`name` is as people write it, with "/" between levels. The folder may exist already."""
        self._require_writable()
        self._folders.create(name)

    def append(self, folder: Folder, raw: bytes) -> None:
        """The message is unread."""
        self._require_writable()
        with self.channel.doing(f"put a message into {folder.name}"):
            self.channel.client.append(folder.wire_name, raw)

    def _move(self, uid_set: str, target: Folder) -> int | None:
        """How many messages the server reports gone (RFC 6851, 3.3), or None without MOVE."""
        what = f"move mail to {target.name}"
        command = f"UID MOVE {uid_set} {wire.quoted(target.wire_name)}"
        said: Untagged = {}
        obeyed = self._use("MOVE", what, lambda: said.update(self.transport.ask(command)))
        return len(said.get("EXPUNGE", [])) if obeyed else None

    def _store(
        self, uids: Sequence[int], change: str, what: str, *, stoppable: bool = True
    ) -> None:
        self._require_writable()
        for batch in self.batches(uids):
            with self.channel.doing(what, stoppable=stoppable):
                command = self.transport.queue(f"UID STORE {wire.uid_set(batch)} {change}")
                self.transport.exchange()
            if refusal := self.channel.refusal_of(command, what):
                raise refusal

    def _use(
        self, capability: str, what: str, command: Callable[[], object], *, stoppable: bool = True
    ) -> bool:
        """False if the server lacks the command, though it may have offered it."""
        if capability not in self.capabilities:
            return False
        try:
            with self.channel.doing(what, stoppable=stoppable):
                command()
        except CommandRefusedError as error:
            refusal = error.__context__
            is_bad = isinstance(refusal, RefusalError) and refusal.outcome == "BAD"
            if not is_bad and not re.search(_NOT_IMPLEMENTED, str(refusal)):
                raise
            self.channel.do_without(capability)
            return False
        return True

    def _require_writable(self) -> None:
        # Some servers accept MOVE in a folder that was opened read-only.
        if self._read_only:
            raise ImapsortError("A dry run tried to change the server; please report this fault.")
