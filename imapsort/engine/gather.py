"""Gathering what a digest tells, from the log and the ledger."""

import math
from collections.abc import Sequence
from dataclasses import replace

from imapsort.digest.content import Digest, Item, Publisher
from imapsort.engine.misjunked import good_looking_in_junk
from imapsort.learn.classifiers import Opinion
from imapsort.learn.speaker.impostors import POSING
from imapsort.mail.message import Message
from imapsort.rules.decide import BLOCKED, ON_THE_USERS_WORD
from imapsort.rules.facts import DAY, Place
from imapsort.rules.folders import Role
from imapsort.rules.labels import CORRECTIONS
from imapsort.rules.moves import Action
from imapsort.store.log import Event
from imapsort.store.state import State

CLOSE_CALLS = 5  # in one digest
BEYOND_DOUBT = 6.0  # in log odds
_SHADOWED_SPAM = (Action.WOULD_MOVE, Action.WOULD_SET_ASIDE)


def gather(
    state: State,
    since: float,
    now: float,
    troubles: Sequence[str],
    last_pass: float | None = None,
) -> Digest:
    """What has happened since then, and what still waits in the unsure folder from before."""
    account, folders = state.account, state.memos.folders.get()
    events = [each for each in state.log.since(since) if each.time > since]
    moves = uncorrected(state, events, last_pass)
    # A change of mode, or `sweep --apply` in shadow, mixes both kinds. Real moves matter more.
    made = [each for each in moves if each.action is each.action.meant]
    shadow = account.shadow and not made

    def told(action: Action) -> list[Event]:
        return [each for each in (moves if shadow else made) if each.action.meant is action]

    def items(some: Sequence[Event]) -> list[Item]:
        return [_item(state, each) for each in some]

    close = _close_calls(told(Action.MOVED), CLOSE_CALLS)
    named = account.folders.mailings
    mailings_folder = folders.current(named) if named else None
    mailings = [each for each in told(Action.FILED) if each.folder == mailings_folder]
    return Digest(
        account=account.name,
        address=account.username,
        since=since,
        until=now,
        shadow=shadow,
        junk_folder=folders.junk,
        unsure_folder=account.folders.unsure,
        mailings_folder=mailings_folder,
        recipient=account.recipient.username if account.recipient else None,
        warned=items(_warnings(state, events)),
        provider_junked=good_looking_in_junk(state, since),
        close_calls=items(close),
        set_aside=items(told(Action.SET_ASIDE)),
        waiting=items(_waiting(state, since, last_pass)),
        junked=items([each for each in told(Action.MOVED) if each not in close]),
        filed=items([each for each in told(Action.FILED) if each.folder != mailings_folder]),
        mailings=_publishers(state, mailings, since),
        rescued=items(told(Action.RESCUED)),
        only_logged=0 if shadow else len(moves) - len(made),
        arrived=state.review.count_assessed(since),
        corrections=sum(each.reason in CORRECTIONS for each in events),
        troubles=list(troubles),
    )


def with_repeats(digest: Digest, state: State, since: float) -> Digest:
    """Adds what still needs a look in the digests from then to this one, which went unread."""
    if since >= digest.since:
        return digest
    events = [each for each in state.log.since(since) if since < each.time <= digest.since]
    junked = [it for it in uncorrected(state, events, digest.until) if it.action is Action.MOVED]
    periods = math.ceil((digest.since - since) / (state.account.digest_every or DAY))
    again = [
        *_warnings(state, events),
        *filter(_is_impostor, junked),
        *_close_calls(junked, periods * CLOSE_CALLS),
    ]
    in_junk = good_looking_in_junk(state, since, until=digest.since)
    return replace(digest, repeated=[*in_junk, *(_item(state, each) for each in again)])


def uncorrected(
    state: State, events: Sequence[Event], last_pass: float | None = None
) -> list[Event]:
    """The moves, made or shadowed, whose mail is still where we left it.

    Shadow mode's spam stays on the list once the user has filed it: those are its mistakes.
    A pass that is under way gives its own time as `last_pass`.
    """
    moves = [it for it in events if it.score is not None and it.action is not Action.WARNED]
    records = state.ledger.get_all(each.key for each in moves)
    last_pass = last_pass or state.row.health().last_success or 0
    return [
        each
        for each in moves
        if (record := records.get(each.key))
        and (
            record.facts.steps[-1].time <= each.time
            or (each.action in _SHADOWED_SPAM and record.facts.place is Place.KEPT)
        )
        # Where it landed is seen by the pass after.
        and (record.location or each.time >= last_pass)
    ]


def closest_calls(junked: Sequence[Event], limit: int = CLOSE_CALLS) -> list[Event]:
    """The lowest scores, among those that were junked for their score."""
    scored = [it for it in junked if it.reason not in ON_THE_USERS_WORD and not _is_impostor(it)]
    return sorted(scored, key=lambda each: each.score or 0)[:limit]


def _is_impostor(event: Event) -> bool:
    return event.reason.startswith(POSING)


def _close_calls(junked: Sequence[Event], limit: int) -> list[Event]:
    return [each for each in closest_calls(junked, limit) if (each.score or 0) < BEYOND_DOUBT]


def _warnings(state: State, events: Sequence[Event]) -> list[Event]:
    """Those of impostors that the user has not junked or deleted. Filed ones were believed."""
    warned = [each for each in events if each.action is Action.WARNED]
    records = state.ledger.get_all(each.key for each in warned)
    return [
        each
        for each in warned
        if each.key in records and records[each.key].facts.place in (Place.INBOX, Place.KEPT)
    ]


def _waiting(state: State, until: float, last_pass: float | None) -> list[Event]:
    """What was set aside by then, and still lies in the unsure folder."""
    unsure = {
        (name, cursor.uidvalidity)
        for name, cursor in state.cursors.all().items()
        if cursor.role is Role.UNSURE
    }
    if not unsure:
        return []
    set_aside = [
        it for it in state.log.since(0) if it.action is Action.SET_ASIDE and it.time <= until
    ]
    left = uncorrected(state, set_aside, last_pass)
    records = state.ledger.get_all(each.key for each in left)
    return [it for it in left if not (at := records[it.key].location) or at[:2] in unsure]


def _publishers(state: State, mailings: Sequence[Event], since: float) -> list[Publisher]:
    records = state.ledger.get_all(each.key for each in mailings)
    by_speaker: dict[str, list[Event]] = {}
    for each in mailings:
        by_speaker.setdefault(records[each.key].speaker or each.sender, []).append(each)
    known = state.review.speakers_before(since) if mailings else set()
    return [
        Publisher(its[-1].sender, _name(state, its[-1]), len(its), is_new=speaker not in known)
        for speaker, its in by_speaker.items()
    ]


def _name(state: State, event: Event) -> str:
    return (state.ledger.message(event.key) or Message()).display_name


def _item(state: State, event: Event) -> Item:
    is_impostor = _is_impostor(event)
    is_scored = event.reason != BLOCKED and not is_impostor
    return Item(
        sender=event.sender,
        name=_name(state, event) if is_impostor or event.action.meant is Action.SET_ASIDE else "",
        subject=event.subject,
        time=event.time,
        folder="" if event.action is Action.WARNED else event.folder,
        reason=event.reason,
        probability=Opinion(event.score or 0).probability if is_scored else None,
        id=event.id,
        is_impostor=is_impostor,
    )
