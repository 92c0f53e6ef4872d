"""Finds what has appeared on the server since the cursors were saved. Changes nothing there."""

from collections.abc import Sequence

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
from imapsort.rules.survey import Appearance, Clocks, Cursor, Survey
from imapsort.store.state import State

DIGESTS_SOUGHT = 500  # among the latest in INBOX
_UNREAD_FOLDER = Cursor(Role.IGNORED, uidvalidity=0, next_uid=1, size=0, status=None, revisit={})


def observe(
    state: State, session: Session, layout: Layout, now: float, progress: Progress, *, rescan: bool
) -> Survey:
    """Junk is read before INBOX, so that a message in motion ends up outside Junk."""
    survey = Survey(layout, now, state.cursors.all(), rescan or state.memos.rescan.get().due)
    lister = Lister(state.ledger, session, survey)
    fetcher = Fetcher(session, survey, Downloader(state, session, now, progress))

    junk = lister.changed(layout.having(Role.JUNK) + layout.having(Role.UNSURE))
    fetcher.fetch(junk)
    fetcher.fetch(lister.changed(layout.having(Role.SENT)))
    kept = lister.changed(layout.having(Role.KEPT))
    # A kept copy of mail delivered just now must not be known before its original is.
    inbox = lister.changed([layout.inbox], anyway=any(each.news for each in kept))
    _tell_new_from_old(state, session, survey, inbox)
    fetcher.fetch(inbox + kept)
    fetcher.fetch(_list_trash(state, survey, lister))
    survey.known = state.ledger.get_all({sighting.key for sighting in survey.sightings})
    check_junk_copies(state, session, survey, junk)

    # So that mail which has long lain in one is no news when the folder's role changes.
    for folder in layout.having(Role.IGNORED):
        if survey.before.get(folder.wire_name) != _UNREAD_FOLDER:
            survey.cursors[folder.wire_name] = _UNREAD_FOLDER
    return survey


def _tell_new_from_old(
    state: State, session: Session, survey: Survey, inbox: Sequence[Listing]
) -> None:
    last_pass, now = state.row.health().last_success, survey.time
    clocks = state.memos.clocks.get()
    news = [each for listing in inbox for each in listing.news.values()]
    if state.account.digest_every or state.memos.digests.get().awaited_id:
        news = _without_digests(session, news, clocks)
    survey.clocks = compared = newness.compare_clocks(clocks, news, last_pass or now, now)
    if last_pass is None:
        return
    cursor = survey.before.get(survey.layout.inbox.wire_name)
    since = newness.new_since(compared, clocks.newest, last_pass, now)
    survey.new_since = since = min(since, (cursor and cursor.new_since) or since)
    for listing in inbox:
        new = sorted(uid for uid, each in listing.news.items() if newness.is_new(each, since))
        if len(new) > sampling.MAX_ARRIVALS:
            listing.stop_before(new[sampling.MAX_ARRIVALS], since)


def _without_digests(
    session: Session, news: Sequence[Appearance], clocks: Clocks
) -> list[Appearance]:
    """The server stamps them by its own clock, which a fetching tool's mail may be days behind.

    INBOX is open. An imitation gains nothing: it is sorted all the same.
    """
    uids = sorted(each.location.uid for each in news if newness.leaps_ahead(each, clocks))
    headers = session.peek(uids[-DIGESTS_SOUGHT:])
    ours = {uid for uid, header in headers.items() if DIGEST_DOMAIN.encode() in header}
    return [each for each in news if each.location.uid not in ours]


def _list_trash(state: State, survey: Survey, lister: Lister) -> list[Listing]:
    """What goes there takes a guess back. Its old mail matters only as a stand-in."""
    trash = survey.layout.having(Role.TRASH)
    listings = lister.changed(trash, old_mail=survey.rescan)
    if not listings:
        return []
    outside = (each for _, each, _ in survey.sightings if each.role in (Role.INBOX, Role.KEPT))
    read = sum(not each.untouched for each in outside)
    survey.trash_stands_in = state.examples.count()[Label.HAM] + read < ENOUGH_GOOD_MAIL
    if survey.trash_stands_in and survey.new_since is None:
        listings = lister.changed(trash)
        for listing in listings:
            read_there = sorted(uid for uid, each in listing.news.items() if not each.untouched)
            listing.news = {uid: listing.news[uid] for uid in read_there[-sampling.MAX_TRASH :]}
    return listings
