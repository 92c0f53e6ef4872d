"""Telling a renamed folder from a new one. No server says that it has renamed anything."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from imapsort.rules.folders import Role
from imapsort.rules.survey import Cursor, Survey


class FolderPast(NamedTuple):
    """What a folder with a new name may have been before."""

    news_from: float  # mail with a lower UID may have been there under the old name
    held_spam: bool = False  # it was Junk or the unsure folder


def past_of_new_folder(
    before: Mapping[str, Cursor],
    vanished: Sequence[str],
    replaced: Collection[str],
    uidvalidity: int,
    uidnext: int | None,
    size: int,
) -> FolderPast:
    """Which of a new folder's mail the user put there: all, unless it is an old one renamed."""
    candidates = {
        name: old
        for name in [*vanished, *sorted(replaced)]
        if (old := before[name]).role is not Role.KEPT
        or old.uidvalidity == uidvalidity
        or 0 < old.size <= 2 * size
    }
    for name, old in candidates.items():
        if old.carries_on(uidvalidity, uidnext):
            # Where the ledger cannot follow the rename, our latest moves would look like drags.
            followed = old.role is Role.KEPT and name not in replaced
            held_spam = old.role in (Role.JUNK, Role.UNSURE)
            return FolderPast(old.next_uid if followed else math.inf, held_spam)
    return FolderPast(math.inf if candidates or not before else 1)


def renamed(survey: Survey) -> dict[str, str]:
    """The new name of each kept folder that has vanished: that which has its UIDs or its mail."""
    gone = [name for name in survey.vanished if survey.before[name].role is Role.KEPT]
    if not gone:
        return {}
    new = {
        name: each
        for name, each in survey.cursors.items()
        if name not in survey.before and each.role is not Role.IGNORED
    }
    heirs: dict[str, Counter[str]] = {name: Counter() for name in gone}
    for key, appearance, _ in survey.sightings:
        was = survey.known[key].location if key in survey.known else None
        if was and was.folder in heirs and appearance.location.folder in new:
            heirs[was.folder][appearance.location.folder] += 1
    for old in gone:
        carries_on = survey.before[old].carries_on
        heirs[old].update(
            name for name, each in new.items() if carries_on(each.uidvalidity, each.next_uid)
        )
    return {old: found.most_common(1)[0][0] for old, found in heirs.items() if found}
