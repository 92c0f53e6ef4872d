"""When a stored model is rebuilt: a day after its examples change, or at once after many changes.

A rebuild checks every guess again, and removes the trace of labels that were taken back.
"""

from imapsort.rules.facts import DAY
from imapsort.store.models import Stored

REBUILD_AFTER = DAY
# Replaying a few changes is far cheaper than writing the model after each.
CHANGES_PER_SNAPSHOT = 16
# Changes are many when they are this share of the examples, within these limits.
FEWEST_FOR_BACKLOG, BACKLOG_SHARE, BACKLOG = 40, 0.08, 200


def is_backlog(changes: int, examples: int) -> bool:
    return changes > min(max(FEWEST_FOR_BACKLOG, BACKLOG_SHARE * examples), BACKLOG)


def is_due(stored: Stored, now: float) -> bool:
    """Whether the time for a rebuild has come, or lies so far ahead that a wrong clock set it."""
    due = stored.rebuild_at
    return due is not None and not now < due < now + 2 * REBUILD_AFTER
