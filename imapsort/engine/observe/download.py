"""Messages from the server to keys and excerpts, in batches that survive an interruption."""

import functools
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from imapsort.engine.observe import fatal
from imapsort.engine.progress import Progress
from imapsort.errors import CommandRefusedError, FetchBrokeError
from imapsort.imap.session import Session
from imapsort.learn import classifiers
from imapsort.mail.message import MAX_MESSAGE_BYTES
from imapsort.parallel import on_two_cores
from imapsort.rules.location import Location
from imapsort.rules.survey import Download
from imapsort.store import strikes
from imapsort.store.state import State

if TYPE_CHECKING:
    from imapsort.mail.delivery import Delivery

# Each batch costs a round trip and a second process, but is held in memory, and all accounts may be
# downloading at once.
BATCH, _SMALLEST_BATCH, _IN_ALL_BATCHES = 500, 20, 600  # messages
SAVE_EVERY = 1000
HEADER_BYTES = 32 * 1024
# So many messages in a row that do not come are the folder's fault, not their own.
TOO_MANY_MISSING = 10


class Downloader:
    def __init__(self, state: State, session: Session, now: float, progress: Progress) -> None:
        self._state, self._session, self._now, self._progress = state, session, now, progress
        self._unsaved: dict[Location, Download] = {}

    def fetch(
        self,
        uidvalidity: int,
        uids: Sequence[int],
        *,
        size: int = MAX_MESSAGE_BYTES,
        unwrap: bool = False,
        failed_before: Collection[int] = (),
    ) -> dict[int, Download]:
        """From the open folder. A message that cannot be had or read is left out.

        With `unwrap`, another filter's report stands for the spam that it holds.
        """
        folder, state = self._session.selected, self._state
        assert folder
        task, name = f"Reading {folder.name}", folder.wire_name
        found = state.downloads.of(name, uidvalidity)
        hopeless = state.strikes.at_limit(name, uidvalidity, self._now)
        missing = sorted(set(uids) - found.keys() - hopeless)
        done = len(uids) - len(missing)
        share = max(_IN_ALL_BATCHES // (1 + len(state.account.others)), _SMALLEST_BATCH)
        batches = self._session.batches(missing, min(share, BATCH))
        try:
            for batch, bodies in self._session.downloads(batches, size):
                untried = [uid for uid in batch if uid not in failed_before]
                if not bodies and len(untried) >= TOO_MANY_MISSING:
                    self._strike([Location(name, uidvalidity, uid) for uid in untried], 1)
                    raise CommandRefusedError(
                        f"The server gives none of the new mail in {folder.name}; try again later."
                    )
                for uid, download in self._read_all(folder.name, bodies, unwrap):
                    if download:
                        found[uid] = self._unsaved[Location(name, uidvalidity, uid)] = download
                done += len(batch)
                self._progress(task, done, len(uids))
                if done < len(uids):
                    self._save_if_due()
        except FetchBrokeError as error:
            suspect = Location(name, uidvalidity, error.uid)
            self._strike([suspect], strikes.LIMIT if error.blamed else 1)
            raise
        return found

    @functools.cached_property
    def _delivery(self) -> "Delivery":
        from imapsort.engine.delivery import delivery_of  # most passes read no mail

        return delivery_of(self._state, save=True)

    def _read_all(
        self, folder: str, bodies: Mapping[int, bytes], unwrap: bool
    ) -> Iterable[tuple[int, Download | None]]:
        delivery, spared = self._delivery, fatal.spared(self._state, folder, bodies, self._now)

        def read_some(uids: Sequence[int]) -> list[tuple[int, Download | None]]:
            downloads = []
            for uid in uids:
                announce(bodies[uid])
                downloads.append((uid, _read(bodies[uid], delivery, unwrap)))
            announce(None)
            return downloads

        with fatal.announcing(self._state) as announce:
            return on_two_cores(
                read_some,
                [uid for uid in bodies if uid not in spared],
                # So much mail nearly always needs it next, and NumPy is slow to load.
                meanwhile=lambda: classifiers.create(self._state.account.recipe),
            )

    def _strike(self, locations: Sequence[Location], number: int) -> None:
        with self._state.transaction():
            for location in locations:
                self._state.strikes.add(location, self._now, number)

    def _save_if_due(self) -> None:
        if len(self._unsaved) >= SAVE_EVERY:
            with self._state.transaction():
                self._state.downloads.put(self._unsaved)
            self._unsaved.clear()


def _read(raw: bytes, delivery: "Delivery", unwrap: bool) -> Download | None:
    from imapsort.learn.speaker.identity import speaker_of
    from imapsort.mail.reader import read

    try:
        found = read(raw, delivery)
    except Exception:  # no known message gets here, but none may ever block the rest
        return None
    message = found.message
    return Download(
        key=found.key,
        excerpt=(found.enclosed if unwrap and found.enclosed else message).to_excerpt(),
        sender=message.sender,
        authenticity=message.authenticity,
        recipients=found.recipients,
        message_id=message.message_id,
        stamp=found.stamp,
        automatic=found.automatic,
        is_stub=found.is_stub,
        reporters=found.reporters,
        speaker=speaker_of(message).key,
        name=message.display_name,
    )
