"""Chooses which mail to download where there is too much, so that no flood crowds out the rest."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from imapsort.engine.observe.listing import Listing
from imapsort.rules.folders import Role
from imapsort.rules.survey import Download

MAX_ARRIVALS = 10_000  # in one pass
MAX_MOVED = 10_000  # mail put into folders since the last pass is all read, up to so much
MAX_EXAMPLES = 2500  # each of Junk, Sent, Trash, and read mail elsewhere
MAX_UNREAD = 1500
MAX_TRASH = 300  # read mail that stands in for good mail
MAX_FILED = 4000  # in the folders of `file_into`
# Near-copies do not count towards those, up to this many times as much mail.
MOST_WITH_REPEATS = 4
# Mail beyond the budget is sampled in stretches, and the most varied stretches are read first.
STRETCHES, SAMPLE_EVERY = 24, 20
FAIR_SHARE = 50  # of each sender, subject or filing folder, before any more of another

Candidate = tuple[Listing, int]  # and the UID
_FIELD = re.compile(rb"^(from|subject):(.*)", re.IGNORECASE | re.MULTILINE)


def by_budget(candidates: Sequence[Candidate]) -> Iterator[tuple[list[Candidate], int]]:
    """The candidates in groups, each with how many of it may be read."""
    moved: list[Candidate] = []
    groups: dict[tuple[str, int], list[Candidate]] = {}
    # By folder, so that a rescue is seen however much is archived beside it.
    put_in = Counter(listing.folder for listing, uid in candidates if not listing.news[uid].reread)
    fewest_first = put_in.most_common()[::-1]
    totals = itertools.accumulate(number for _, number in fewest_first)
    in_full = {
        each for (each, _), total in zip(fewest_first, totals, strict=True) if total <= MAX_MOVED
    }
    for listing, uid in candidates:
        appearance = listing.news[uid]
        if listing.folder in in_full and not appearance.reread:
            moved.append((listing, uid))
        elif listing.filed_into:
            groups.setdefault(("filed", MAX_FILED), []).append((listing, uid))
        elif appearance.untouched and listing.role in (Role.INBOX, Role.KEPT):
            groups.setdefault(("unread", MAX_UNREAD), []).append((listing, uid))
        else:
            groups.setdefault(("examples", MAX_EXAMPLES), []).append((listing, uid))
    yield moved, len(moved)
    yield from ((found, budget) for (_, budget), found in groups.items())


def in_turns(
    candidates: Sequence[Candidate], headers: Mapping[tuple[str, int], bytes]
) -> list[Candidate]:
    """The candidates, newest first, but those beyond a fair share after all others' shares.

    `headers` is by folder and UID.
    """
    seen: Counter[object] = Counter()
    ranked: list[tuple[int, int, Listing, int]] = []
    newest_first = sorted(
        candidates, key=lambda each: (each[0].news[each[1]].arrived or 0, each[1]), reverse=True
    )
    for listing, uid in newest_first:
        fields = _FIELD.findall(headers.get((listing.folder.wire_name, uid), b"").lower())
        groups: list[object] = [(name, re.sub(rb"\d+", b"", value)) for name, value in fields]
        if listing.filed_into:
            groups = [listing.folder.wire_name]
        seen.update(groups)
        turn = max((seen[group] - 1 for group in groups), default=0) // FAIR_SHARE
        ranked.append((turn, len(ranked), listing, uid))
    return [(listing, uid) for _, _, listing, uid in sorted(ranked)]


def download_varied(
    ranked: Sequence[Candidate], budget: int, fetch: Callable[[Sequence[Candidate]], list[Download]]
) -> None:
    """Downloads the first `budget` of them, and more if many of those were near-copies."""
    from imapsort.learn.likeness import Repeats  # most passes need no NumPy
    from imapsort.mail.message import Message

    repeats = Repeats()

    def are_varied(some: Sequence[Candidate]) -> list[bool]:
        return [repeats.admit(Message.from_excerpt(each.excerpt)) for each in fetch(some)]

    wanted = are_varied(ranked[:budget]).count(False)
    if wanted <= budget / 4:
        return
    length = max((len(ranked) - budget) // STRETCHES, SAMPLE_EVERY)
    stretches = [ranked[start : start + length] for start in range(budget, len(ranked), length)]
    varied_in = [sum(are_varied(each[::SAMPLE_EVERY])) for each in stretches]
    rest = [
        candidate
        for _, stretch in sorted(zip(varied_in, stretches, strict=True), key=lambda each: -each[0])
        for index, candidate in enumerate(stretch)
        if index % SAMPLE_EVERY
    ][: (MOST_WITH_REPEATS - 1) * budget]
    wanted -= sum(varied_in)
    while rest and wanted > budget / 4:
        batch, rest = rest[:wanted], rest[wanted:]
        wanted -= sum(are_varied(batch))
