"""Takes the survey of a pass: all that has appeared on the server since the cursors were saved."""

from collections.abc import Mapping, Sequence

from imapsort.engine.observe import sampling
from imapsort.engine.observe.changed_folders import Lister
from imapsort.engine.observe.copies import check_junk_copies
from imapsort.engine.observe.download import Downloader
from imapsort.engine.observe.listing import Listing
from imapsort.engine.observe.sightings import Fetcher
from imapsort.engine.progress import Progress
from imapsort.imap.session import Session
from imapsort.learn.classifiers import Label
from imapsort.rules import newness
from imapsort.rules.folders import Layout, Role
from imapsort.rules.interpret import DIGEST_DOMAIN, ENOUGH_GOOD_MAIL
from imapsort.rules.survey import Appearance, Clocks, Cursor, Sighting, Survey
from imapsort.rules.whereabouts import copied_since
from imapsort.store.examples import Examples
from imapsort.store.state import State

DIGESTS_SOUGHT = 500  # among the latest in INBOX
_UNREAD_FOLDER = Cursor(Role.IGNORED, uidvalidity=0, next_uid=1, size=0, status=None, revisit={})


def observe(
    state: State, session: Session, layout: Layout, now: float, progress: Progress, *, rescan: bool
) -> Survey:
    """What is new on the server. With `rescan`, folders are read again from the start.

    Junk is read before INBOX, so that a message which is being moved ends up outside Junk.
    """
    before, last_pass = state.cursors.all(), state.row.health().last_success
    rescan = rescan or state.memos.rescan.get().due
    lister = Lister(state.ledger, session, layout, before, now, rescan=rescan)
    fetcher = Fetcher(session, layout, Downloader(state, session, now, progress))

    junk = lister.changed(layout.having(Role.JUNK) + layout.having(Role.UNSURE))
    sightings = fetcher.fetch(junk)
    sent = lister.changed(layout.having(Role.SENT))
    sightings += fetcher.fetch(sent)

    kept = lister.changed(layout.having(Role.KEPT))
    # A kept copy of mail delivered just now must not be known before its original is.
    inbox = lister.changed([layout.inbox], anyway=any(each.news for each in kept))
    clocks, new_since = _tell_new_from_old(
        state, session, inbox, before.get(layout.inbox.wire_name), last_pass, now
    )
    for listing in inbox:
        listing.keep_arrivals(sampling.MAX_ARRIVALS, new_since)
    sightings += fetcher.fetch(inbox + kept, new_since=new_since)

    # Mail that goes to Trash takes a guess back. Old mail there is read only if there is too
    # little good mail elsewhere.
    trash = lister.changed(layout.having(Role.TRASH), old_mail=rescan)
    trash_stands_in = bool(trash) and _is_short_of_good_mail(state.examples, sightings)
    if trash_stands_in and last_pass is None:
        trash = lister.changed(layout.having(Role.TRASH))
        for listing in trash:
            listing.keep_latest_read(sampling.MAX_TRASH)
    sightings += fetcher.fetch(trash, trash_stands_in=trash_stands_in)

    known = state.ledger.get_all({sighting.key for sighting in sightings})
    copied = state.ledger.copied_to_inbox_since(copied_since(last_pass, now))
    listings = junk + sent + inbox + kept + trash
    return Survey(
        layout=layout,
        time=now,
        rescan=rescan,
        before=before,
        cursors=_cursors(listings, layout, before),
        replaced=frozenset(lister.replaced),
        sightings=sightings,
        known=known,
        copied_to_inbox=copied,
        in_junk=check_junk_copies(state.ledger, session, layout, junk, sightings, known, copied),
        new_since=new_since,
        clocks=clocks,
        trash_stands_in=trash_stands_in,
        unreadable_arrivals=sum(each.unreadable_arrivals for each in inbox),
        inbox_uidnext=inbox[0].opened.uidnext if inbox else None,
        problems=lister.problems + [problem for each in listings for problem in each.problems],
    )


def _tell_new_from_old(
    state: State,
    session: Session,
    inbox: Sequence[Listing],
    cursor: Cursor | None,
    last_pass: float | None,
    now: float,
) -> tuple[Clocks, float | None]:
    """How the clocks stand now, and the earliest arrival time of new mail."""
    clocks = state.memos.clocks.get()
    news = [each for listing in inbox for each in listing.news.values()]
    if state.account.digest_every or state.account.dependants or state.posted.awaited():
        news = _without_digests(session, news, clocks)
    compared = newness.compare_clocks(clocks, news, last_pass or now, now)
    if last_pass is None:
        return compared, None
    since = newness.new_since(compared, clocks.newest, last_pass, now)
    return compared, min(since, (cursor and cursor.new_since) or since)


def _without_digests(
    session: Session, news: Sequence[Appearance], clocks: Clocks
) -> list[Appearance]:
    """The appearances in INBOX, which is open, less those of digests that would mislead.

    The server dates a digest by its own clock, and mail that a fetching tool brings may be days
    behind that. An imitation of a digest gains nothing here, as it is sorted all the same.
    """
    uids = sorted(each.location.uid for each in news if newness.leaps_ahead(each, clocks))
    headers = session.peek(uids[-DIGESTS_SOUGHT:])
    ours = {uid for uid, header in headers.items() if DIGEST_DOMAIN.encode() in header}
    return [each for each in news if each.location.uid not in ours]


def _is_short_of_good_mail(examples: Examples, sightings: Sequence[Sighting]) -> bool:
    outside = (each for _, each, _ in sightings if each.role in (Role.INBOX, Role.KEPT))
    read = sum(not each.untouched for each in outside)
    return examples.count()[Label.HAM] + read < ENOUGH_GOOD_MAIL


def _cursors(
    listings: Sequence[Listing], layout: Layout, before: Mapping[str, Cursor]
) -> dict[str, Cursor]:
    """The new cursor of each folder that was read, or has just come to be ignored."""
    cursors = {each.folder.wire_name: each.cursor() for each in listings if not each.was_refused}
    # With one, mail that has long lain there is not taken for news when the role changes again.
    for folder in layout.having(Role.IGNORED):
        if before.get(folder.wire_name) != _UNREAD_FOLDER:
            cursors[folder.wire_name] = _UNREAD_FOLDER
    return cursors
