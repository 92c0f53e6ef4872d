"""Which copy of a message the ledger keeps track of, and which copies in Junk to ask after."""

from collections.abc import Mapping, Sequence

from imapsort.rules import steps
from imapsort.rules.facts import DAY, HOUR, Facts, Place, Record
from imapsort.rules.folders import Role
from imapsort.rules.location import Location
from imapsort.rules.survey import Appearance, Sighting


def copied_since(last_pass: float | None, now: float) -> float:
    """The time since which a copy made in INBOX is a rescue, if the one in Junk has now gone."""
    return max((last_pass or now) - 6 * HOUR, now - 2 * DAY)


def junk_copies_in_doubt(
    sightings: Sequence[Sighting], known: Mapping[bytes, Record]
) -> set[Location]:
    """The copies in Junk of known mail that has just turned up outside it."""
    by_key: dict[bytes, list[Appearance]] = {}
    for key, appearance, _ in sightings:
        if key in known:
            by_key.setdefault(key, []).append(appearance)
    copies = (
        junk_copy(known[key], seen)
        for key, seen in by_key.items()
        if any(not each.reread for each in steps.seen_outside(seen))
    )
    return set(filter(None, copies))


def junk_copy(record: Record, appearances: Sequence[Appearance]) -> Location | None:
    """Where the message's copy in Junk was last seen, if it has one."""
    if in_junk := steps.seen_in(appearances, Role.JUNK):
        return in_junk[-1].location
    return record.location if record.facts.last_in_junk else None


def location_of(
    facts: Facts, appearances: Sequence[Appearance], known: Location | None
) -> Location | None:
    """The copy that lies where the facts put the message, or else the `known` one."""
    if facts.place is Place.TRASH:
        return None
    if facts.last_in_junk:
        found = steps.seen_in(appearances, Role.JUNK)[-1:]
    elif facts.place is Place.KEPT:
        kept = [each for each in steps.seen_outside(appearances) if each.role is Role.KEPT]
        found = [each for each in kept if each.location.folder == facts.steps[-1].folder]
        found = found or [each for each in kept if not known or not each.all_mail]
    elif facts.place is Place.UNSURE:  # its folder may have lost that role since
        kept = [each for each in steps.seen_in(appearances, Role.KEPT) if not each.all_mail]
        found = steps.seen_in(appearances, Role.UNSURE) or kept
    else:
        found = steps.seen_in(appearances, Role.INBOX)
    return found[0].location if found else known
