"""All that a digest says, shared by its text and its HTML. All of it is harmless."""

from collections.abc import Sequence
from dataclasses import dataclass

from imapsort.digest.content import Digest
from imapsort.digest.harmless import harmless
from imapsort.digest.phrases import and_more, day_of, plural, short_address
from imapsort.digest.sections import Section, sections_of

MAX_TROUBLES = 5
_NAME, _TROUBLE = 40, 400  # characters

_LEGEND = (
    "imapsort learns from your drags. The dots in addresses are raised, so that none is a link."
)
_SHADOW = (
    "Shadow mode: nothing was moved. This is what imapsort would have done. "
    "To let it, run `imapsort mode live`."
)
_OF_ANOTHER = "This is about the mailbox of {}. The folders that it names are there, not here."
_ONLY_LOGGED = "Not listed: {:,} that shadow mode left in place. `imapsort log` has them."


@dataclass(frozen=True, slots=True)
class Outline:
    subject: str
    period: str
    headline: str
    notices: list[str]
    sections: list[Section]
    counts: list[tuple[str, str]]  # a number, and what it counts
    troubles: list[str]
    legend: str


def outline(digest: Digest) -> Outline:
    account, sections = harmless(digest.account, _NAME), sections_of(digest)
    impostors = sum(section.total for section in sections if section.is_warning)
    to_check = sum(section.total for section in sections if section.to_check)
    filed = len(digest.filed) + sum(each.count for each in digest.mailings)
    junked = len(digest.close_calls) + len(digest.junked)
    would = "would have been " if digest.shadow else ""
    news = [
        "needs attention" if digest.troubles else "",
        plural(impostors, "possible impostor") if impostors else "",
        f"{to_check:,} to check" if to_check else "",
        f"{junked:,} {would}junked" if junked else "",
        f"{filed:,} {would}filed" if filed else "",
        f"{len(digest.rescued):,} {would}brought back" if digest.rescued else "",
    ]
    notices = [
        _OF_ANOTHER.format(short_address(digest.address)) * bool(digest.recipient),
        _SHADOW * digest.shadow,
        _ONLY_LOGGED.format(digest.only_logged) * bool(digest.only_logged),
        "imapsort needs your attention: see the end of this digest." * bool(digest.troubles),
    ]
    days = dict.fromkeys(day_of(moment) for moment in (digest.since, digest.until))
    return Outline(
        subject=f"Digest for {account}: {', '.join(filter(None, news)) or 'nothing to report'}",
        period=f"{account}, {' to '.join(days)}",
        headline=_headline(digest, to_check),
        notices=list(filter(None, notices)),
        sections=sections,
        counts=_counts(digest, junked, filed, would),
        troubles=_troubles(digest.troubles),
        legend=_LEGEND if sections else "",
    )


def _headline(digest: Digest, to_check: int) -> str:
    if to_check:
        return f"{plural(to_check, 'message')} to check"
    if digest.troubles:
        return "Something needs mending"
    return "Nothing to report" if digest.is_empty else "No close calls"


def _counts(digest: Digest, junked: int, filed: int, would: str) -> list[tuple[str, str]]:
    always = [(digest.arrived, "arrived"), (junked, f"{would}junked")]
    if_any = [
        (len(digest.set_aside), f"{would}set aside"),
        (filed, f"{would}filed"),
        (digest.corrections, "dragged" if digest.shadow else "corrected"),
    ]
    return [(f"{n:,}", what) for n, what in always + [each for each in if_any if each[0]]]


def _troubles(troubles: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(troubles))
    shown = [harmless(trouble, _TROUBLE) for trouble in distinct[:MAX_TROUBLES]]
    return list(filter(None, [*shown, and_more(len(distinct) - len(shown))]))
