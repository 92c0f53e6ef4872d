"""Turns a survey into facts: what has happened to each message, and which are arrivals."""

from collections.abc import Callable, Collection, Mapping, Sequence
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


class SentMessage(NamedTuple):
    """A message that the user sent, and when."""

    download: Download
    time: float


class Changes(NamedTuple):
    """What is to be written to the state file."""

    records: Mapping[bytes, Record]
    excerpts: Mapping[bytes, bytes]
    arrivals: Sequence[Arrival]
    intents: Sequence[Intent]
    letters: Sequence[SentMessage]
    renames: Mapping[str, str]
    ours_seen: set[str]  # of the Message-IDs that were awaited
    old_unread: int  # how much old, unread mail was put into INBOX and left alone
    stamped_earlier: int  # how much mail came whose header says that it was delivered long ago


def interpret(survey: Survey, known: Known) -> Changes:
    intents, renames = resumed(known.intents, survey), renamed(survey)
    by_key = _sightings_by_key(survey, intents)
    short_of_good_mail = _good_mail_left(by_key, survey, known) < ENOUGH_GOOD_MAIL // 2
    records, excerpts, old_unread = _rescued_by_copy(survey), {}, 0
    arrivals: list[Arrival] = []
    ours_seen: set[str] = set()
    stamped_earlier: set[bytes] = set()
    for key, sightings in by_key.items():
        record, download = survey.known.get(key), _download_to_score(sightings)
        appearances = [each.appearance for each in sightings]
        if record and record.facts.steps:
            record = _seen_again(record, appearances, survey, renames)
            if short_of_good_mail and record.facts.place is Place.TRASH:
                record = _marked(record, Mark.STANDS_IN)
            if download and appearances[0].reread:
                record = _marked(record, *_stamp_marks(record.arrived, download))
        elif download and (first := _first_sight(record, sightings, download, survey, known)):
            record, new = first
            if download.message_id in known.awaited and download.message_id not in ours_seen:
                record, new = _marked(record, Mark.NOT_MAIL), []
                ours_seen.add(download.message_id)
            arrivals += new
            old_unread += not new and _was_passed_over(record, appearances)
            if Mark.STAMPED_EARLIER in record.facts.marks and (new or not appearances[0].reread):
                stamped_earlier.add(key)
        else:
            continue
        if download:
            record = record._replace(sender=download.sender, speaker=download.speaker)
            if _needs_excerpt(record.facts):
                excerpts[key] = download.excerpt
        records[key] = record
    changes = Changes(
        records=records,
        excerpts=excerpts,
        arrivals=arrivals,
        intents=intents,
        letters=_letters(survey),
        renames=renames,
        ours_seen=ours_seen,
        old_unread=old_unread,
        stamped_earlier=len(stamped_earlier),
    )
    in_a_row = len(stamped_earlier) + known.lately_stamped_earlier
    if newness.is_migration(in_a_row, known.usually_stamped_earlier):
        return _without_migrated_mail(changes, stamped_earlier)
    return changes


def _sightings_by_key(survey: Survey, intents: Sequence[Intent]) -> dict[bytes, list[Sighting]]:
    """All but sent mail, and the originals of unfinished moves, whose flags may be our doing."""
    originals = {intent.source for intent in intents}
    by_key: dict[bytes, list[Sighting]] = {}
    for each in survey.sightings:
        if each.appearance.role is not Role.SENT and each.appearance.location not in originals:
            by_key.setdefault(each.key, []).append(each)
    return by_key


def _download_to_score(sightings: Sequence[Sighting]) -> Download | None:
    """That of the copy in INBOX, or else of any copy."""
    ranked = sorted(sightings, key=lambda each: each.appearance.role is not Role.INBOX)
    return next((each.download for each in ranked if each.download), None)


def _marked(record: Record, *marks: Mark) -> Record:
    return record._replace(facts=record.facts.marked(*marks))


def _letters(survey: Survey) -> list[SentMessage]:
    letters = []
    for _, appearance, download in survey.sightings:
        if appearance.role is Role.SENT and download and not download.automatic:
            written = appearance.arrived if appearance.reread else None
            letters.append(SentMessage(download, min(written or survey.time, survey.time)))
    return letters


def _rescued_by_copy(survey: Survey) -> dict[bytes, Record]:
    """The records of mail that was copied to INBOX, and whose copy in Junk has now gone.

    Some mail programs move that way. Nowhere else does a disappearance mean anything.
    """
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
    """The record of a new message, and its copies to assess. None if it is not worth a record."""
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
    if arrivals:  # so that a wrong clock on the server cannot make it a week old at once
        record = record._replace(arrived=max(record.arrived, now - WEEK / 2))
    elif now - record.arrived >= WEEK:
        marks.add(Mark.WEEK_OLD)
    marks |= _stamp_marks(appearances[0].arrived, download)
    facts = record.facts.then(step).marked(*marks)
    return record._replace(facts=facts, location=location_of(facts, appearances, None)), arrivals


def _seen_again(
    record: Record, appearances: Sequence[Appearance], survey: Survey, renames: Mapping[str, str]
) -> Record:
    """The record of a known message, with its new steps, marks and location."""
    facts, last = record.facts, record.facts.steps[-1]
    if last.folder in renames:
        facts = facts._replace(
            steps=(*facts.steps[:-1], last._replace(folder=renames[last.folder]))
        )
    copy = junk_copy(record, appearances)
    junk_has_copy = copy is not None and survey.in_junk.get(copy, False)
    if facts.last_in_junk and all(Mark.AMONG_SPAM in each.marks for each in appearances):
        folder = appearances[0].location.folder  # Junk was renamed, which rescues nothing
        facts = facts.then(Step(Place.KEPT, By.NOBODY, survey.time, folder))
    else:
        facts = steps.follow(facts, appearances, survey.time, junk_has_copy=junk_has_copy)
    ours = {Mark.READ} if Mark.MARKED_READ in facts.marks else set()
    facts = facts.marked(*(mark for each in appearances for mark in each.marks - ours))
    if facts.place in OUTSIDE and survey.time - record.arrived >= WEEK:
        facts = facts.marked(Mark.WEEK_OLD)
    stayed = facts.place is last.place or (facts.last_in_junk and record.facts.last_in_junk)
    location = location_of(facts, appearances, record.location if stayed else None)
    return record._replace(facts=facts, location=location)


def _stamp_marks(arrived: float | None, download: Download) -> set[Mark]:
    return {Mark.STAMPED_EARLIER} if newness.is_stamped_earlier(arrived, download.stamp) else set()


def _needs_excerpt(facts: Facts) -> bool:
    if facts.place is Place.TRASH and Mark.STANDS_IN not in facts.marks:
        return False  # only its header was downloaded
    return Mark.NOT_MAIL not in facts.marks and (
        facts.forgotten_at is None or bool(label_of(facts))
    )


def _was_passed_over(record: Record, appearances: Sequence[Appearance]) -> bool:
    """Whether a message that is no arrival has been put into INBOX unread."""
    put_there = any(each.untouched and not each.reread for each in appearances)
    is_mail = Mark.NOT_MAIL not in record.facts.marks
    return put_there and is_mail and record.facts.place is Place.INBOX


def _good_mail_left(
    by_key: Mapping[bytes, Collection[Sighting]], survey: Survey, known: Known
) -> int:
    """How many good examples remain, without those that have just gone to Trash."""
    trashed = (
        label_of(survey.known[key].facts)
        for key, sightings in by_key.items()
        if key in survey.known and all(each.appearance.role is Role.TRASH for each in sightings)
    )
    return known.good_examples - sum(bool(each and each.label is Label.HAM) for each in trashed)


def _without_migrated_mail(changes: Changes, migrated: Collection[bytes]) -> Changes:
    """The changes, with these messages recorded as old mail rather than as arrivals."""
    arrivals = [each for each in changes.arrivals if each.key not in migrated]
    records = dict(changes.records)
    for key in migrated:  # unmarked, or a long migration would make old stamps seem usual
        facts = records[key].facts
        facts = facts._replace(marks=facts.marks - {Mark.STAMPED_EARLIER})
        records[key] = records[key]._replace(facts=facts)
    old_unread = changes.old_unread + len(changes.arrivals) - len(arrivals)
    return changes._replace(records=records, arrivals=arrivals, old_unread=old_unread)
