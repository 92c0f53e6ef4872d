"""When a digest is due, and delivering it in place of the older ones."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from imapsort.config.settings import Account
from imapsort.engine.outages import stopped_dependants
from imapsort.engine.troubles import stoppages
from imapsort.errors import CommandRefusedError, ImapsortError, StateError, StoppedError
from imapsort.imap.session import Session
from imapsort.rules.facts import DAY
from imapsort.rules.folders import Layout
from imapsort.store.memos import Digests
from imapsort.store.state import State

if TYPE_CHECKING:
    from imapsort.digest.content import Digest
    from imapsort.engine.postbox import Postbox

EARLY = 300  # seconds, so that a daily cron job that starts sooner than yesterday skips no day
REPEATED_FOR = 30 * DAY  # as long as most providers keep Junk
_TOPIC = "digest"


def deliver_if_due(
    state: State, session: Session, layout: Layout, problems: Sequence[str], now: float
) -> list[str]:
    """Returns what went wrong, none of which stops the sorting."""
    account, memo = state.account, state.memos.digests
    last = memo.get()
    if not account.digest_every or last.made_at is None or last.made_at > now + DAY:
        if account.digest_every or last.made_at is not None:
            memo.put(Digests(made_at=now if account.digest_every else None))
        return []
    if state.is_scratch or not is_due(account, last.made_at, now):
        return []
    revision, troubles = state.examples.revision(), troubles_of(state, problems)
    if revision == last.empty_at and not troubles:
        return []
    # Most passes need neither.
    from imapsort.engine.gather import gather
    from imapsort.engine.postbox import Postbox, open_postbox

    digest = gather(state, last.made_at, now, troubles, last_pass=now)
    if digest.is_empty:
        memo.put(last._replace(empty_at=revision))
        return []
    try:
        if account.recipient:
            with open_postbox(state, session.channel.stop) as postbox:
                refusals = _deliver(state, postbox, digest)
        else:
            refusals = _deliver(state, Postbox(state.id, state, session, layout), digest)
    except (StateError, StoppedError):
        raise
    except ImapsortError as error:
        if account.recipient:
            return [f"No digest could be delivered to '{account.recipient.name}'. {error}"]
        if isinstance(error, CommandRefusedError):
            return [f"No digest could be delivered. {error}"]
        raise
    # If that only finished the work of a pass that was cut, the next may be due already.
    return refusals or deliver_if_due(state, session, layout, problems, now)


def is_due(account: Account, made_at: float, now: float) -> bool:
    """With `digest_at`, days begin at that time on the wall clock, so no delay adds up."""
    assert account.digest_every
    if (begins := account.digest_at) is None:
        return now - made_at >= account.digest_every - EARLY
    then, today = ((at + time.localtime(at).tm_gmtoff - begins) // DAY for at in (made_at, now))
    return today - then >= account.digest_every // DAY


def troubles_of(state: State, problems: Sequence[str]) -> list[str]:
    """The account's own, and which of the accounts that report to it have stopped."""
    return list(dict.fromkeys([*stoppages(state), *problems, *stopped_dependants(state.account)]))


def _deliver(state: State, postbox: "Postbox", digest: "Digest") -> list[str]:
    """Cut anywhere, it is made again for the same period, and takes up where it was."""
    from imapsort.digest.render import as_message
    from imapsort.engine.gather import with_repeats

    older = []
    if postbox.layout.trash and not (state.account.shadow or postbox.account.shadow):
        older = [each for each in postbox.lying(_TOPIC, digest.since) if not each.row.flagged]
    unread = [each.posted.tells_since for each in older if not each.row.read]
    since = max(min([digest.since, *unread]), digest.since - REPEATED_FOR)
    posted = postbox.post(
        _TOPIC,
        digest.since,
        digest.until,
        lambda message_id: as_message(with_repeats(digest, state, since), message_id),
        tells_since=since,
    )
    problems = []
    try:
        postbox.move_to_trash(older)
    except CommandRefusedError as refusal:
        problems.append(f"Older digests stay in INBOX. {refusal}")
    state.memos.digests.put(Digests(made_at=posted.made_at))
    return problems
