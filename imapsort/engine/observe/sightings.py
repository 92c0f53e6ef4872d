"""Turns listed mail into sightings: every arrival, and as much of the rest as is worth reading."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from imapsort.engine.observe import sampling
from imapsort.engine.observe.download import HEADER_BYTES, Downloader
from imapsort.engine.observe.listing import Listing, unless_unreadable
from imapsort.engine.observe.sampling import Candidate
from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.mail.message import MAX_MESSAGE_BYTES
from imapsort.rules import newness
from imapsort.rules.folders import Role
from imapsort.rules.survey import Download, Sighting, Survey


class Fetcher:
    def __init__(self, session: Session, survey: Survey, downloader: Downloader) -> None:
        self._session, self._survey, self._downloader = session, survey, downloader
        self._unreadable: set[str] = set()

    def fetch(self, listings: Sequence[Listing]) -> None:
        """Also moves on the cursor of each folder that could be read."""
        arrivals: list[Candidate] = []
        others: list[Candidate] = []
        for listing in listings:
            for uid, appearance in listing.news.items():
                is_new = newness.is_new(appearance, self._survey.new_since)
                is_arrival = is_new and listing.role is Role.INBOX
                (arrivals if is_arrival else others).append((listing, uid))
        groups = list(sampling.by_budget(others))
        within = [each for group, budget in groups if len(group) <= budget for each in group]
        self._download(arrivals + within)
        for group, budget in groups:
            if len(group) > budget:
                ranked = sampling.in_turns(group, self._peek(group))
                sampling.download_varied(ranked, budget, self._download)
        for listing in listings:
            if listing.folder.wire_name not in self._unreadable:
                self._survey.cursors[listing.folder.wire_name] = listing.cursor()

    def _peek(self, candidates: Sequence[Candidate]) -> dict[tuple[str, int], bytes]:
        found = {}
        for listing, uids in _by_folder(candidates):
            with contextlib.suppress(CommandRefusedError):
                self._reopen(listing)
                for uid, header in self._session.peek(uids).items():
                    found[listing.folder.wire_name, uid] = header
        return found

    def _download(self, candidates: Sequence[Candidate]) -> list[Download]:
        came = []
        for listing, uids in _by_folder(candidates):
            with unless_unreadable(listing.folder, self._survey):
                came += self._download_from(listing, uids)
                continue
            self._unreadable.add(listing.folder.wire_name)
        return came

    def _download_from(self, listing: Listing, uids: Sequence[int]) -> list[Download]:
        self._reopen(listing)
        in_trash = listing.role is Role.TRASH and not self._survey.trash_stands_in
        old = self._survey.before.get(listing.folder.wire_name)
        downloads = self._downloader.fetch(
            listing.opened.uidvalidity,
            uids,
            size=HEADER_BYTES if in_trash or listing.role is Role.SENT else MAX_MESSAGE_BYTES,
            unwrap=listing.role is Role.JUNK,
            failed_before=old.revisit if old else (),
        )
        for uid in uids:
            appearance = listing.news[uid]
            if download := downloads.get(uid):
                self._survey.sightings.append(Sighting(download.key, appearance, download))
            else:
                listing.try_again_later(uid, appearance.reread, self._survey)
        return [downloads[uid] for uid in uids if uid in downloads]

    def _reopen(self, listing: Listing) -> None:
        folder, session = listing.folder, self._session
        if (
            session.selected != folder
            and session.open(folder).uidvalidity != listing.opened.uidvalidity
        ):
            raise CommandRefusedError(f"{folder.name} was reset while being read; run again.")


def _by_folder(candidates: Sequence[Candidate]) -> Iterator[tuple[Listing, list[int]]]:
    """INBOX first, as it is open already."""
    ordered = sorted(
        candidates,
        key=lambda each: (each[0].role is not Role.INBOX, each[0].folder.wire_name, each[1]),
    )
    for _, group in itertools.groupby(ordered, key=lambda each: each[0].folder.wire_name):
        members = list(group)
        yield members[0][0], [uid for _, uid in members]
