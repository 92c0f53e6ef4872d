"""A decision for each new message, under the self-check's brake."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from imapsort.rules.decide import Case, Decision, Policy, decide

# A regular is a sender whose mail the user always keeps. The brake stops all moves on a score
# when at least so many, and such a share, of the latest regulars' messages score as spam.
REGULARS_WATCHED = 20
REGULARS_JUNKED = 5
REGULARS_SHARE = 1 / 3

# For each regular sender, by a hash of the address, whether their mail scored as spam.
Regulars = Sequence[tuple[int, bool]]


class Plan(NamedTuple):
    decisions: list[Decision]
    regulars: Regulars


def plan(cases: Sequence[Case], policy: Policy, regulars: Regulars = ()) -> Plan:
    """One decision for each case, and the regulars to pass to the next call."""
    latest = {
        zlib.crc32(case.record.sender.encode()): case.assessment.scores_as_spam
        for case in cases
        if case.assessment.always_kept
    }
    earlier = [(sender, junked) for sender, junked in regulars if sender not in latest]
    watched = [*earlier, *latest.items()][-max(REGULARS_WATCHED, len(latest)) :]
    braking = is_braking(watched)
    return Plan([decide(case, policy, is_braking=braking) for case in cases], watched)


def is_braking(regulars: Regulars) -> bool:
    junked = sum(scored_as_spam for _, scored_as_spam in regulars)
    return junked >= max(REGULARS_JUNKED, REGULARS_SHARE * len(regulars))
