"""Telling new mail from old mail that is put into INBOX, without trusting any one clock."""

import math
from collections.abc import Sequence

from imapsort.rules.facts import DAY, HOUR
from imapsort.rules.folders import Role
from imapsort.rules.survey import Appearance, Clocks

WIDEST_ZONE = 15 * HOUR  # UTC+14, and summer time
LONGEST_DELIVERY = 3 * DAY
MIGRATION = 20  # so many messages in a row with old stamps are being copied in
USUAL_SHARE = 1 / 3  # if so much of a mailbox has old stamps, they mean nothing there
STEADY_FOR = HOUR  # how long arrival times must keep a clock's pace to be believed again


def compare_clocks(
    clocks: Clocks, news: Sequence[Appearance], last_pass: float, now: float
) -> Clocks:
    """The clocks, updated by the arrival times of what has appeared in INBOX.

    Old arrival times mean either that our clock is ahead or that old mail is being copied in. A
    clock advances at the pace of ours, whereas copied mail covers months in minutes.
    """
    dated = [
        (each.arrived, each.reread) for each in news if each.arrived and each.arrived <= now + DAY
    ]
    if not dated:
        return clocks
    before = clocks.newest or 0
    newest = max(before, *(time for time, _ in dated))
    came = [time for time, reread in dated if not reread and time >= before - WIDEST_ZONE]
    if not came:
        return clocks._replace(
            newest=newest, most_lead=clocks.most_lead if before else now - newest
        )

    lead, gap = now - max(came), abs(now - last_pass)
    drift = max(clocks.least_lead - lead, lead - clocks.most_lead)
    spread = max(came) - max(min(came), before)
    is_steady = spread <= gap + WIDEST_ZONE and drift <= max(gap, clocks.longest_gap) + WIDEST_ZONE
    doubted_at = None if lead < WIDEST_ZONE else clocks.doubted_at if is_steady else now
    # Small drifts leave the bounds as they are, or copied mail could move them step by step.
    if drift > WIDEST_ZONE or clocks.least_lead == -math.inf:
        return Clocks(newest, 0, lead - min(gap, DAY), lead, doubted_at)
    return clocks._replace(newest=newest, longest_gap=0, doubted_at=doubted_at)


def leaps_ahead(appearance: Appearance, clocks: Clocks) -> bool:
    """Whether its arrival time is so far past the newest that it could make the next mail old."""
    return (appearance.arrived or 0) > (clocks.newest or 0) + WIDEST_ZONE


def new_since(clocks: Clocks, newest_before: float | None, last_pass: float, now: float) -> float:
    """The earliest arrival time of new mail: that of the last pass, by either clock."""
    last_pass = min(last_pass, now)
    in_doubt = clocks.doubted_at is not None and abs(now - clocks.doubted_at) < STEADY_FOR
    if newest_before is None or in_doubt:
        return last_pass - DAY
    by_the_server = max(newest_before, last_pass - clocks.most_lead)
    return min(last_pass - DAY, by_the_server - WIDEST_ZONE)


def is_new(appearance: Appearance, since: float | None, stamp: float | None = None) -> bool:
    """Whether it is untouched mail in INBOX or Junk that arrived since then.

    Without an arrival time the header's `stamp` is used, and without either it counts as recent.
    """
    arrived = stamp if appearance.arrived is None else appearance.arrived
    recent = since is not None and (arrived is None or arrived >= since)
    return recent and appearance.untouched and appearance.role in (Role.INBOX, Role.JUNK)


def is_stamped_earlier(arrived: float | None, stamp: float | None) -> bool:
    """Whether the header says that it was delivered days before the server says it arrived."""
    return arrived is not None and stamp is not None and arrived - stamp > LONGEST_DELIVERY


def is_migration(stamped_earlier: int, usual_share: float) -> bool:
    """Whether so many messages with old stamps are old mail that is being copied in.

    A copying tool gives mail new arrival times, but leaves its Received lines. Where much of the
    mailbox has old stamps, as behind a relay with a wrong clock, they show nothing.
    """
    return stamped_earlier >= MIGRATION and usual_share < USUAL_SHARE
