"""Notes what a survey showed that the next pass needs, and that is no fact about one message."""

from collections import Counter
from collections.abc import Mapping, Sequence

from imapsort.rules.facts import HOUR
from imapsort.rules.folders import Choices, Layout, Role
from imapsort.rules.interpret import Changes
from imapsort.rules.survey import Sighting, Survey
from imapsort.store.memos import FolderNames, Memo, Memos, Reporters, Skipped

REPORTERS_REMEMBERED = 200  # messages
MOST_REPORTERS = 12


def note_survey(memos: Memos, survey: Survey, changes: Changes, choices: Choices) -> None:
    memos.rescan.reset()
    memos.clocks.put(survey.clocks)
    _note_folders(memos.folders, survey.layout, choices, changes.renames)
    _note_reporters(memos.reporters, survey.sightings)
    _note_skipped(memos.skipped, survey, changes)


def note_gap(memos: Memos, seconds: int) -> None:
    """Notes the time since the last pass, which may have been a jump of our clock."""
    clocks = memos.clocks.get()
    memos.clocks.put(clocks._replace(longest_gap=max(clocks.longest_gap, seconds)))


def note_sweep(memos: Memos) -> None:
    """Notes that the mail which passes had skipped is sorted."""
    memos.skipped.put(memos.skipped.get()._replace(passes=0))


def lately_stamped_earlier(skipped: Skipped, now: float) -> int:
    """How many messages with old delivery stamps have come without a pause of an hour."""
    return skipped.stamped_earlier if now - skipped.stamped_earlier_at < HOUR else 0


def _note_folders(
    memo: Memo[FolderNames], layout: Layout, choices: Choices, renames: Mapping[str, str]
) -> None:
    kept = {each.wire_name: each.name for each in layout.having(Role.KEPT) if not each.all_mail}
    found = layout.followed(choices)
    filing = {
        name: renames.get(wire, wire) for name, wire in {**memo.get().filing, **found}.items()
    }
    memo.put(FolderNames(layout.junk.name, kept, filing))


def _note_reporters(memo: Memo[Reporters], sightings: Sequence[Sighting]) -> None:
    counts = Counter(memo.get().counts)
    for _, appearance, download in sightings:
        if download and appearance.role is Role.INBOX:
            counts.update({"", *download.reporters})
    scale = min(REPORTERS_REMEMBERED / max(counts[""], 1), 1)
    commonest = counts.most_common(MOST_REPORTERS)
    memo.put(Reporters({name: round(count * scale, 2) for name, count in commonest}))


def _note_skipped(memo: Memo[Skipped], survey: Survey, changes: Changes) -> None:
    skipped = memo.get()
    if changes.stamped_earlier:
        in_a_row = lately_stamped_earlier(skipped, survey.time) + changes.stamped_earlier
        skipped = skipped._replace(stamped_earlier=in_a_row, stamped_earlier_at=survey.time)
    any_left = bool(changes.old_unread + survey.unreadable_arrivals)
    memo.put(skipped._replace(passes=0 if changes.arrivals else skipped.passes + any_left))
