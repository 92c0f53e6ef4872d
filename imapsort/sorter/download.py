"""Messages from the server to keys and excerpts, in batches that survive an interruption."""

from collections.abc import Sequence

from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.message import MAX_MESSAGE_BYTES
from imapsort.sorter import Work
from imapsort.store import Location
from imapsort.store.cursors import Download

BATCH = 100
SAVE_EVERY = 500
# So many messages in a row that do not come are the folder's fault, not their own.
TOO_MANY_MISSING = 10


class Downloader:
    def __init__(self, work: Work, session: Session) -> None:
        self._work = work
        self._session = session
        self._unsaved: dict[Location, Download] = {}

    def fetch(
        self, uidvalidity: int, uids: Sequence[int], size: int = MAX_MESSAGE_BYTES
    ) -> dict[int, Download]:
        """From the open folder. A message that cannot be had or read is left out."""
        folder = self._session.selected
        assert folder
        task = f"Reading {folder.name}"
        found = self._work.state.downloads.of(folder.wire_name, uidvalidity)
        missing = sorted(uid for uid in uids if uid not in found)
        done = len(uids) - len(missing)
        for batch in self._session.batches(missing, BATCH):
            self._save_if_due()
            self._work.progress(task, done, len(uids))
            bodies = self._session.download(batch, size)
            if not bodies and len(batch) >= TOO_MANY_MISSING:
                raise CommandRefusedError(
                    f"The server gives none of the new mail in {folder.name}; try again later."
                )
            for uid, raw in bodies.items():
                if download := _read(raw):
                    found[uid] = download
                    self._unsaved[Location(folder.wire_name, uidvalidity, uid)] = download
            done += len(batch)
        self._work.progress(task, done, len(uids))
        return found

    def _save_if_due(self) -> None:
        if len(self._unsaved) >= SAVE_EVERY:
            with self._work.state.transaction():
                self._work.state.downloads.put(self._unsaved)
            self._unsaved.clear()


def _read(raw: bytes) -> Download | None:
    from imapsort.message.reader import read  # most passes have nothing to read

    try:
        reading = read(raw)
    except Exception:  # no known message gets here, but none may ever block the rest
        return None
    message = reading.message
    return Download(
        reading.key, reading.recipients, message.to_excerpt(), message.sender, message.authenticity
    )
