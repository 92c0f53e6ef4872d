"""A digest's words, order and limits, shared by its text and its HTML. All of it is harmless."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from imapsort.digest.content import Digest, Item
from imapsort.digest.harmless import harmless

# Rows in each section. The full digest stays well under the 102 KB at which Gmail clips a message.
MAX_TO_CHECK = 10
MAX_OTHERS = 20
MAX_TROUBLES = 5

# Characters.
_NAME, _ADDRESS, _SUBJECT, _REASON, _TROUBLE = 40, 60, 100, 200, 400

_LEGEND = (
    "imapsort learns from your drags. The dots in addresses are raised, so that none is a link."
)
_SHADOW = (
    "Shadow mode: nothing was moved. This is what imapsort would have done. "
    "To let it, run `imapsort mode live`."
)
_ONLY_LOGGED = "Not listed: {:,} that shadow mode left in place. `imapsort log` has them."


@dataclass(frozen=True, slots=True)
class Row:
    name: str  # may be empty, and may lie, so the address is always shown
    address: str
    subject: str
    when: str
    why: str
    id: int | None


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    advice: str
    to_check: bool  # it may well hold a mistake
    total: int
    rows: list[Row]
    more: str  # empty if all are shown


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
    account, junk = harmless(digest.account, _NAME), harmless(digest.junk_folder, _NAME)
    sections = [section for section in _sections(digest, junk) if section.total]
    to_check = sum(section.total for section in sections if section.to_check)
    junked = len(digest.close_calls) + len(digest.junked)
    would = "would have been " if digest.shadow else ""
    news = [
        "needs attention" if digest.troubles else "",
        f"{to_check:,} to check" if to_check else "",
        f"{junked:,} {would}junked" if junked else "",
        f"{len(digest.filed):,} {would}filed" if digest.filed else "",
        f"{len(digest.rescued):,} {would}brought back" if digest.rescued else "",
    ]
    notices = [
        _SHADOW * digest.shadow,
        _ONLY_LOGGED.format(digest.only_logged) * bool(digest.only_logged),
        "imapsort needs your attention: see the end of this digest." * bool(digest.troubles),
    ]
    days = dict.fromkeys(_day(moment) for moment in (digest.since, digest.until))
    return Outline(
        subject=f"Digest for {account}: {', '.join(filter(None, news)) or 'nothing to report'}",
        period=f"{account}, {' to '.join(days)}",
        headline=_headline(digest, to_check),
        notices=list(filter(None, notices)),
        sections=sections,
        counts=_counts(digest, junked, would),
        troubles=_troubles(digest.troubles),
        legend=_LEGEND if sections else "",
    )


def _headline(digest: Digest, to_check: int) -> str:
    if to_check:
        return f"{to_check:,} message{'s' * (to_check != 1)} to check"
    if digest.troubles:
        return "Something needs mending"
    return "Nothing to report" if digest.is_empty else "No close calls"


def _sections(digest: Digest, junk: str) -> Iterator[Section]:
    unsure = harmless(digest.unsure_folder or "", _NAME)

    def either(live: str, in_shadow: str) -> str:
        return in_shadow if digest.shadow else live

    bring_back = f"If you want one, drag it from {junk} to your inbox."
    teach = f"These were left in place. Drag spam to {junk}, and read or file good mail."
    yield _section(
        "Looks good, but your provider junked it",
        bring_back,
        _likeliest_good_first(digest.provider_junked, unscored=0),
        to_check=True,
        usual_folder=digest.junk_folder,
    )
    yield _section(
        either("Junked, but a close call", "Would have junked, as a close call"),
        either(bring_back, teach),
        _likeliest_good_first(digest.close_calls),
        to_check=True,
    )
    yield _section(
        either(f"Set aside in {unsure}", f"Would have set aside in {unsure}"),
        either(f"Drag good mail to your inbox, and spam to {junk}.", teach),
        _likeliest_good_first(digest.set_aside),
        to_check=True,
    )
    yield _section(
        either(f"Brought back from {junk}", f"Would have brought back from {junk}"),
        either(f"If one is spam, drag it to {junk}.", bring_back),
        _newest_first(digest.rescued),
    )
    yield _section(
        either("Junked", "Would have junked"),
        either(bring_back, teach),
        _likeliest_good_first(digest.junked),
    )
    yield _section(
        either("Filed", "Would have filed"),
        either(
            "If one is in the wrong folder, drag it to the right one.",
            "Drag each where it belongs.",
        ),
        _newest_first(digest.filed),
        usual_folder="",
    )


def _section(
    title: str,
    advice: str,
    items: Sequence[Item],
    *,
    to_check: bool = False,
    usual_folder: str | None = None,
) -> Section:
    """Given `usual_folder`, a row names its folder if that is another one."""
    shown = items[: MAX_TO_CHECK if to_check else MAX_OTHERS]
    rows = [_row(item, to_check, usual_folder not in (None, item.folder)) for item in shown]
    return Section(title, advice, to_check, len(items), rows, _more(len(items) - len(shown)))


def _row(item: Item, with_probability: bool, with_folder: bool) -> Row:
    chance = item.probability if with_probability else None
    why = [
        f"folder {harmless(item.folder, _NAME)}" if with_folder else "",
        "" if chance is None else _chance(chance),
        harmless(item.reason, _REASON).removesuffix("."),
    ]
    name, address = harmless(item.name, _NAME), _address(item.sender)
    return Row(
        name=name if name.casefold() != address.casefold() else "",
        address=address,
        subject=harmless(item.subject, _SUBJECT) or "(no subject)",
        when=_day(item.time),
        why="; ".join(filter(None, why)),
        id=item.id,
    )


def _address(sender: str) -> str:
    """A long one loses its middle: the end of the domain tells who really sent it."""
    if len(sender) > _ADDRESS:
        sender = f"{sender[: _ADDRESS // 3]}…{sender[-(_ADDRESS // 2) :]}"
    return harmless(sender, _ADDRESS) or "(no sender)"


def _chance(probability: float) -> str:
    percent = "under 1%" if probability < 0.01 else "over 99.9%" if probability > 0.999 else ""
    return f"{percent or format(probability, '.1%' if probability > 0.99 else '.0%')} spam"


def _likeliest_good_first(items: Sequence[Item], unscored: float = 1) -> list[Item]:
    """What has no probability was decided by its sender, and so is not in doubt."""
    return sorted(
        items, key=lambda each: unscored if each.probability is None else each.probability
    )


def _newest_first(items: Sequence[Item]) -> list[Item]:
    return sorted(items, key=lambda each: -each.time)


def _counts(digest: Digest, junked: int, would: str) -> list[tuple[str, str]]:
    always = [(digest.arrived, "arrived"), (junked, f"{would}junked")]
    if_any = [
        (len(digest.set_aside), f"{would}set aside"),
        (len(digest.filed), f"{would}filed"),
        (digest.corrections, "dragged" if digest.shadow else "corrected"),
    ]
    return [(f"{n:,}", what) for n, what in always + [each for each in if_any if each[0]]]


def _troubles(troubles: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(troubles))
    shown = [harmless(trouble, _TROUBLE) for trouble in distinct[:MAX_TROUBLES]]
    return list(filter(None, [*shown, _more(len(distinct) - len(shown))]))


def _more(number: int) -> str:
    return f"and {number:,} more" if number else ""


def _day(moment: float) -> str:
    """In this machine's zone. Empty for a time that no calendar has, as a server may give."""
    try:
        local = time.localtime(moment)
    except (OverflowError, OSError, ValueError):
        return ""
    return time.strftime(f"%a {local.tm_mday} %b", local)
