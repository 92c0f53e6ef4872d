"""What a survey says happened to each message."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.rules import newness, steps
from imapsort.rules.facts import OUTSIDE, WEEK, By, Facts, Mark, Place, Record, Step
from imapsort.rules.folders import Role
from imapsort.rules.labels import label_of
from imapsort.rules.moves import Arrival, Intent, resumed
from imapsort.rules.renames import renamed
from imapsort.rules.survey import Appearance, Download, Sighting, Survey
from imapsort.rules.whereabouts import junk_copy, location_of

# With fewer good examples, as when everything is deleted, read mail in Trash stands in.
ENOUGH_GOOD_MAIL = 50
DIGEST_DOMAIN = "@imapsort.invalid"  # ends a digest's Message-ID and From address


class Known(NamedTuple):
    """What the state file holds that bears on a survey."""

    intents: Sequence[Intent] = ()
    is_protected: Callable[[Record], bool] = lambda _: False
    good_examples: int = ENOUGH_GOOD_MAIL
    awaited: Collection[str] = ()  # the Message-IDs of our own messages, until each is seen
    looks_into_junk: bool = False  # all new mail there is assessed, as some may be taken out
    usually_stamped_earlier: float = 0.0  # the share of this mailbox's mail that is
    lately_stamped_earlier: int = 0


class Letter(NamedTuple):
    """One that the user sent."""

    download: Download
    time: float


@dataclass
class Changes:
    records: dict[bytes, Record] = field(default_factory=dict)
    excerpts: dict[bytes, bytes] = field(default_factory=dict)
    arrivals: list[Arrival] = field(default_factory=list)
    intents: list[Intent] = field(default_factory=list)
    letters: list[Letter] = field(default_factory=list)
    renames: dict[str, str] = field(default_factory=dict)
    ours_seen: set[str] = field(default_factory=set)  # of those awaited
    old_unread: int = 0  # put into INBOX, and left alone
    stamped_earlier: int = 0


def interpret(survey: Survey, known: Known) -> Changes:
    changes = Changes(
        records=_rescued_by_copy(survey),
        intents=resumed(known.intents, survey),
        letters=_letters(survey),
        renames=renamed(survey),
    )
    by_key = _telling_sightings(survey, changes.intents)
    short_of_good_mail = _good_mail_left(by_key, survey, known) < ENOUGH_GOOD_MAIL // 2
    stamped_earlier = set()
    for key, sightings in by_key.items():
        record = survey.known.get(key)
        appearances = [each.appearance for each in sightings]
        # That of the copy in INBOX, if any, since it is what gets scored.
        ranked = sorted(sightings, key=lambda each: each.appearance.role is not Role.INBOX)
        download = next((each.download for each in ranked if each.download), None)
        if record and record.facts.steps:
            updated = _seen_again(record, appearances, survey, changes.renames)
            if short_of_good_mail and updated.facts.place is Place.TRASH:
                updated = updated._replace(facts=updated.facts.marked(Mark.STANDS_IN))
            if download and appearances[0].reread:
                marks = _stamp_marks(record.arrived, download)
                updated = updated._replace(facts=updated.facts.marked(*marks))
        elif download and (first := _first_sight(record, sightings, download, survey, known)):
            updated, arrivals = first
            if (
                download.message_id in known.awaited
                and download.message_id not in changes.ours_seen
            ):
                updated, arrivals = updated._replace(facts=updated.facts.marked(Mark.NOT_MAIL)), []
                changes.ours_seen.add(download.message_id)
            changes.arrivals += arrivals
            changes.old_unread += not arrivals and _was_passed_over(updated, appearances)
            came_now = arrivals or not appearances[0].reread
            if came_now and Mark.STAMPED_EARLIER in updated.facts.marks:
                stamped_earlier.add(key)
        else:
            continue
        if download:
            updated = updated._replace(sender=download.sender, speaker=download.speaker)
        changes.records[key] = updated
        if download and _needs_excerpt(updated.facts):
            changes.excerpts[key] = download.excerpt
    _leave_migrated_mail(changes, stamped_earlier, known)
    return changes


def _telling_sightings(survey: Survey, intents: Sequence[Intent]) -> dict[bytes, list[Sighting]]:
    """By key. The original of an unfinished move tells nothing: its flags may be our doing."""
    originals = {intent.source for intent in intents}
    by_key: dict[bytes, list[Sighting]] = {}
    for each in survey.sightings:
        if each.appearance.role is not Role.SENT and each.appearance.location not in originals:
            by_key.setdefault(each.key, []).append(each)
    return by_key


def _letters(survey: Survey) -> list[Letter]:
    letters = []
    for _, appearance, download in survey.sightings:
        if appearance.role is Role.SENT and download and not download.automatic:
            written = appearance.arrived if appearance.reread else None
            letters.append(Letter(download, min(written or survey.time, survey.time)))
    return letters


def _rescued_by_copy(survey: Survey) -> dict[bytes, Record]:
    """The one use of a disappearance: the second half of a move by COPY."""
    rescued = {}
    for copied in survey.copied_to_inbox:
        if copied.location and survey.in_junk.get(copied.location) is False:
            step = Step(Place.INBOX, By.USER, survey.time, copied.facts.steps[-1].folder)
            rescued[copied.key] = copied._replace(facts=copied.facts.then(step), location=None)
    return rescued


def _first_sight(
    imported: Record | None,
    sightings: Sequence[Sighting],
    download: Download,
    survey: Survey,
    known: Known,
) -> tuple[Record, list[Arrival]] | None:
    appearances, now = [each.appearance for each in sightings], survey.time
    step = steps.first_step(appearances, now)
    is_digest = download.message_id in known.awaited
    if step.place is Place.TRASH and not survey.trash_stands_in and not is_digest:
        return None
    arrived = min(appearances[0].arrived or download.stamp or now, now)
    record = imported or Record(
        download.key, arrived, download.sender, download.authenticity, speaker=download.speaker
    )
    marks = {mark for each in appearances for mark in each.marks}
    if _is_perhaps_by_rule(appearances, is_first_sight=True):
        marks.add(Mark.PERHAPS_BY_RULE)
    if step.place is Place.JUNK and known.is_protected(record):
        marks.add(Mark.PROTECTED_SENDER)
    if step.place is Place.TRASH:
        marks.add(Mark.STANDS_IN)
    # The first pass sorts nothing, so there an imitation of a digest gains nothing.
    is_old_digest = survey.new_since is None and download.message_id.endswith(DIGEST_DOMAIN)
    if is_old_digest or (download.is_stub and step.place is not Place.INBOX):
        marks.add(Mark.NOT_MAIL)

    arrivals = []
    is_second_look = Mark.PROTECTED_SENDER in marks or known.looks_into_junk
    if step.place is Place.INBOX or (step.place is Place.JUNK and is_second_look):
        has_copy = any(not each.all_mail for each in steps.seen_in(appearances, Role.KEPT))
        arrivals = [
            Arrival(download.key, each.location, each.not_junk_keyword, has_copy)
            # The key does not cover the body, so move only copies of what will be scored.
            for _, each, its_download in sightings
            if its_download == download and newness.is_new(each, survey.new_since, download.stamp)
        ]
    if arrivals:  # our clock times its week, whatever the server's says
        record = record._replace(arrived=max(record.arrived, now - WEEK / 2))
    elif now - record.arrived >= WEEK:
        marks.add(Mark.WEEK_OLD)
    marks |= _stamp_marks(appearances[0].arrived, download)
    facts = record.facts.then(step).marked(*marks)
    return record._replace(facts=facts, location=location_of(facts, appearances, None)), arrivals


def _seen_again(
    record: Record, appearances: Sequence[Appearance], survey: Survey, renames: Mapping[str, str]
) -> Record:
    facts, last = record.facts, record.facts.steps[-1]
    if last.folder in renames:
        facts = facts._replace(
            steps=(*facts.steps[:-1], last._replace(folder=renames[last.folder]))
        )
    copy = junk_copy(record, appearances)
    junk_has_copy = copy is not None and survey.in_junk.get(copy, False)
    if facts.last_in_junk and all(Mark.AMONG_SPAM in each.marks for each in appearances):
        folder = appearances[0].location.folder  # renaming Junk is tidying it away
        facts = facts.then(Step(Place.KEPT, By.NOBODY, survey.time, folder))
    else:
        facts = steps.follow(facts, appearances, survey.time, junk_has_copy=junk_has_copy)
    if Mark.ANSWERED_OR_FLAGGED not in facts.marks and _is_perhaps_by_rule(appearances):
        facts = facts.marked(Mark.PERHAPS_BY_RULE)
    ours = {Mark.READ} if Mark.MARKED_READ in facts.marks else set()
    facts = facts.marked(*(mark for each in appearances for mark in each.marks - ours))
    if facts.place in OUTSIDE and survey.time - record.arrived >= WEEK:
        facts = facts.marked(Mark.WEEK_OLD)
    stayed = facts.place is last.place or (facts.last_in_junk and record.facts.last_in_junk)
    location = location_of(facts, appearances, record.location if stayed else None)
    return record._replace(facts=facts, location=location)


def _stamp_marks(arrived: float | None, download: Download) -> set[Mark]:
    return {Mark.STAMPED_EARLIER} if newness.is_stamped_earlier(arrived, download.stamp) else set()


def _is_perhaps_by_rule(appearances: Sequence[Appearance], *, is_first_sight: bool = False) -> bool:
    """People read before they answer or flag, and seldom beat a pass. A rule marks spam too."""
    return any(
        Mark.ANSWERED_OR_FLAGGED in each.marks
        and (Mark.READ not in each.marks or (is_first_sight and not each.reread))
        for each in appearances
    )


def _needs_excerpt(facts: Facts) -> bool:
    if facts.place is Place.TRASH and Mark.STANDS_IN not in facts.marks:
        return False  # only its header was downloaded
    return Mark.NOT_MAIL not in facts.marks and (
        facts.forgotten_at is None or bool(label_of(facts))
    )


def _was_passed_over(record: Record, appearances: Sequence[Appearance]) -> bool:
    put_there = any(each.untouched and not each.reread for each in appearances)
    is_mail = Mark.NOT_MAIL not in record.facts.marks
    return put_there and is_mail and record.facts.place is Place.INBOX


def _good_mail_left(
    by_key: Mapping[bytes, Collection[Sighting]], survey: Survey, known: Known
) -> int:
    trashed = (
        label_of(survey.known[key].facts)
        for key, sightings in by_key.items()
        if key in survey.known and all(each.appearance.role is Role.TRASH for each in sightings)
    )
    return known.good_examples - sum(bool(each and each.label is Label.HAM) for each in trashed)


def _leave_migrated_mail(changes: Changes, stamped_earlier: set[bytes], known: Known) -> None:
    changes.stamped_earlier = len(stamped_earlier)
    crowd = len(stamped_earlier) + known.lately_stamped_earlier
    if newness.is_migration(crowd, known.usually_stamped_earlier):
        arrivals = [each for each in changes.arrivals if each.key not in stamped_earlier]
        changes.old_unread += len(changes.arrivals) - len(arrivals)
        changes.arrivals = arrivals
        for key in stamped_earlier:  # so that a long migration never comes to count as usual
            facts = changes.records[key].facts
            facts = facts._replace(marks=facts.marks - {Mark.STAMPED_EARLIER})
            changes.records[key] = changes.records[key]._replace(facts=facts)
