"""Turns listed mail into sightings: every arrival, and as much of the rest as is worth reading."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from imapsort.engine.observe import sampling
from imapsort.engine.observe.download import HEADER_BYTES, Downloader
from imapsort.engine.observe.listing import Listing
from imapsort.engine.observe.sampling import Candidate
from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.mail.message import MAX_MESSAGE_BYTES
from imapsort.rules import newness
from imapsort.rules.folders import Layout, Role
from imapsort.rules.survey import Download, Sighting


class Fetcher:
    def __init__(self, session: Session, layout: Layout, downloader: Downloader) -> None:
        self._session, self._layout, self._downloader = session, layout, downloader

    def fetch(
        self,
        listings: Sequence[Listing],
        *,
        new_since: float | None = None,
        trash_stands_in: bool = False,
    ) -> list[Sighting]:
        """The sightings in these folders. What could not be read is noted in its listing."""
        sightings = [each for listing in listings for each in listing.flags_reread]

        def download(candidates: Sequence[Candidate]) -> list[Download]:
            came = self._download(candidates, trash_stands_in)
            sightings.extend(came)
            return [each.download for each in came if each.download]

        arrivals: list[Candidate] = []
        others: list[Candidate] = []
        for listing in listings:
            for uid, appearance in listing.news.items():
                is_arrival = listing.role is Role.INBOX and newness.is_new(appearance, new_since)
                (arrivals if is_arrival else others).append((listing, uid))
        groups = list(sampling.by_budget(others))
        within = [each for group, budget in groups if len(group) <= budget for each in group]
        download(arrivals + within)
        for group, budget in groups:
            if len(group) > budget:
                ranked = sampling.in_turns(group, self._peek(group))
                sampling.download_varied(ranked, budget, download)
        return sightings

    def _peek(self, candidates: Sequence[Candidate]) -> dict[tuple[str, int], bytes]:
        found = {}
        for listing, uids in _by_folder(candidates):
            with contextlib.suppress(CommandRefusedError):
                self._reopen(listing)
                for uid, header in self._session.peek(uids).items():
                    found[listing.folder.wire_name, uid] = header
        return found

    def _download(self, candidates: Sequence[Candidate], trash_stands_in: bool) -> list[Sighting]:
        sightings = []
        for listing, uids in _by_folder(candidates):
            role = listing.role
            header_only = role is Role.SENT or (role is Role.TRASH and not trash_stands_in)
            try:
                sightings += self._download_from(listing, uids, header_only)
            except CommandRefusedError as error:
                if self._layout.is_essential(listing.folder):
                    raise
                listing.was_refused = True
                listing.problems.append(str(error))
        return sightings

    def _download_from(
        self, listing: Listing, uids: Sequence[int], header_only: bool
    ) -> list[Sighting]:
        self._reopen(listing)
        downloads = self._downloader.fetch(
            listing.opened.uidvalidity,
            uids,
            size=HEADER_BYTES if header_only else MAX_MESSAGE_BYTES,
            unwrap=listing.role is Role.JUNK,
            failed_before=listing.before.revisit if listing.before else (),
        )
        sightings = []
        for uid in uids:
            appearance = listing.news[uid]
            if download := downloads.get(uid):
                sightings.append(Sighting(download.key, appearance, download))
            else:
                listing.try_again_later(uid, appearance.reread)
        return sightings

    def _reopen(self, listing: Listing) -> None:
        folder, session = listing.folder, self._session
        if (
            session.selected != folder
            and session.open(folder).uidvalidity != listing.opened.uidvalidity
        ):
            raise CommandRefusedError(f"{folder.name} was reset while being read; run again.")


def _by_folder(candidates: Sequence[Candidate]) -> Iterator[tuple[Listing, list[int]]]:
    """The UIDs of each folder. INBOX comes first, as it is open already."""
    ordered = sorted(
        candidates,
        key=lambda each: (each[0].role is not Role.INBOX, each[0].folder.wire_name, each[1]),
    )
    for _, group in itertools.groupby(ordered, key=lambda each: each[0].folder.wire_name):
        members = list(group)
        yield members[0][0], [uid for _, uid in members]
