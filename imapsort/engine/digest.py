"""Gathering the digest, and putting it into INBOX exactly once."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from imapsort.engine.troubles import stoppages
from imapsort.errors import CommandRefusedError
from imapsort.imap.session import Session
from imapsort.learn.classifiers import Opinion
from imapsort.rules.facts import DAY, Place
from imapsort.rules.folders import Layout
from imapsort.rules.interpret import DIGEST_DOMAIN
from imapsort.rules.labels import CORRECTIONS
from imapsort.rules.moves import Action
from imapsort.rules.plan import BLOCKED, ON_THE_USERS_WORD
from imapsort.store.log import Event
from imapsort.store.memos import Digests, Memo
from imapsort.store.state import State

if TYPE_CHECKING:
    from imapsort.digest.content import Digest, Item

EARLY = 300  # seconds, so that a daily cron job that starts sooner than yesterday skips no day
CLOSE_CALLS = 5
BEYOND_DOUBT = 6.0  # in log odds
_SHADOWED_SPAM = (Action.WOULD_MOVE, Action.WOULD_SET_ASIDE)


def deliver_if_due(
    state: State, session: Session, layout: Layout, problems: Sequence[str], now: float
) -> list[str]:
    """Returns what went wrong. The Message-ID is committed first, so the next pass can tell."""
    every, memo = state.account.digest_every, state.memos.digests
    last = memo.get()
    if not every or last.made_at is None or last.made_at > now + DAY:
        if every or last.made_at is not None:
            memo.put(last._replace(made_at=now if every else None))
        return []
    if state.is_scratch or now - last.made_at < every - EARLY:
        return []
    revision = state.examples.revision()
    if revision == last.empty_at and not problems and not stoppages(state):
        return []
    digest = gather(state, last.made_at, now, problems)
    if digest.is_empty:
        memo.put(last._replace(empty_at=revision))
        return []
    import secrets

    from imapsort.digest.render import as_message

    # Nobody can guess it, so no other message is ever taken for this one.
    message_id = f"{secrets.token_hex(16)}{DIGEST_DOMAIN}"
    memo.put(last._replace(awaited_id=message_id, unsent_at=now))
    try:
        session.append(layout.inbox, as_message(digest, f"<{message_id}>"))
    except CommandRefusedError as refusal:
        return [f"No digest could be delivered. {refusal}"]
    memo.put(last._replace(made_at=now, awaited_id=message_id, unsent_at=None))
    return []


def note_seen(memo: Memo[Digests]) -> None:
    """Notes that the awaited digest is on the server, even if its APPEND was never answered."""
    last = memo.get()
    memo.put(last._replace(made_at=last.unsent_at or last.made_at, awaited_id=None, unsent_at=None))


def gather(state: State, since: float, now: float, problems: Sequence[str]) -> "Digest":
    from imapsort.digest.content import Digest

    account, junk = state.account, state.memos.folders.get().junk
    events = [each for each in state.log.since(since) if each.time > since]
    moves = uncorrected(state, events)
    # A change of mode, or `sweep --apply` in shadow, mixes both kinds. Real moves matter more.
    made = [each for each in moves if each.action is each.action.meant]
    shadow = account.shadow and not made
    by_action: dict[Action, list[Event]] = {action: [] for action in Action}
    for event in moves if shadow else made:
        by_action[event.action.meant].append(event)
    close = [
        each for each in closest_calls(by_action[Action.MOVED]) if (each.score or 0) < BEYOND_DOUBT
    ]
    return Digest(
        account=account.name,
        address=account.username,
        since=since,
        until=now,
        shadow=shadow,
        junk_folder=junk,
        unsure_folder=account.folders.unsure,
        provider_junked=good_looking_in_junk(state, since),
        close_calls=list(map(_item, close)),
        set_aside=list(map(_item, by_action[Action.SET_ASIDE])),
        junked=[_item(each) for each in by_action[Action.MOVED] if each not in close],
        filed=list(map(_item, by_action[Action.FILED])),
        rescued=list(map(_item, by_action[Action.RESCUED])),
        only_logged=0 if shadow else len(moves) - len(made),
        arrived=state.review.count_assessed(since),
        corrections=sum(each.reason in CORRECTIONS for each in events),
        troubles=list(dict.fromkeys([*stoppages(state), *problems])),
    )


def uncorrected(state: State, events: Sequence[Event]) -> list[Event]:
    """The moves, made or shadowed, whose mail is still where we left it.

    Shadow mode's spam stays on the list once the user has filed it: those are its mistakes.
    """
    moves = [each for each in events if each.score is not None]
    records = state.ledger.get_all(each.key for each in moves)
    last_pass = state.row.health().last_success or 0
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


def closest_calls(junked: Sequence[Event]) -> list[Event]:
    scored = [each for each in junked if each.reason not in ON_THE_USERS_WORD]
    return sorted(scored, key=lambda each: each.score or 0)[:CLOSE_CALLS]


def good_looking_in_junk(state: State, since: float) -> list["Item"]:
    """What the provider put there, and imapsort does not believe to be spam."""
    from imapsort.digest.content import Item

    junk, items = state.memos.folders.get().junk, []
    for record, from_known_sender in state.review.doubted_in_junk(since):
        if message := state.ledger.message(record.key):
            why = "you know this sender" if from_known_sender else "it reads like good mail"
            items.append(
                Item(
                    sender=record.sender,
                    name=message.display_name,
                    subject=message.subject,
                    time=record.arrived,
                    folder=junk,
                    reason=why,
                    probability=None,
                    id=None,
                )
            )
    return items


def _item(event: Event) -> "Item":
    from imapsort.digest.content import Item

    probability = None if event.reason == BLOCKED else Opinion(event.score or 0).probability
    return Item(
        sender=event.sender,
        name="",
        subject=event.subject,
        time=event.time,
        folder=event.folder,
        reason=event.reason,
        probability=probability,
        id=event.id,
    )
