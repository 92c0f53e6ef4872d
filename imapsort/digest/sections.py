"""A digest's lists of mail: their words, order and limits. All of it is harmless."""

from collections.abc import Sequence
from dataclasses import dataclass

from imapsort.digest.content import Digest, Item, Publisher
from imapsort.digest.harmless import harmless
from imapsort.digest.phrases import and_more, chance_of_spam, day_of, plural, short_address

# Rows in each section. The full digest stays under the 102 KB at which Gmail clips a message.
MAX_TO_CHECK = 10
MAX_JUNKED = 20
MAX_OTHERS = 10
MAX_PUBLISHERS = 8

# Characters.
_NAME, _SUBJECT, _REASON, _BRIEF_REASON = 40, 100, 200, 100

_BRING_BACK = "If you want one, drag it from {} to your inbox."
_TEACH = "These were left in place. Drag spam to {}, and read or file good mail."


@dataclass(frozen=True, slots=True)
class MessageLine:
    name: str  # may be empty, and may lie, so the address is always shown
    address: str
    subject: str
    when: str
    why: str
    id: int | None


@dataclass(frozen=True, slots=True)
class PublisherLine:
    """One line for all of one sender's mailings."""

    name: str
    address: str
    count: str
    is_new: bool


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    advice: str
    to_check: bool  # it may well hold a mistake
    total: int
    rows: Sequence[MessageLine | PublisherLine]
    more: str  # empty if all are shown
    is_warning: bool = False


def sections_of(digest: Digest) -> list[Section]:
    """Those that list anything: impostors, what may be a mistake, and then the rest."""
    junk = harmless(digest.junk_folder, _NAME)
    every = [_impostors(digest, junk), *_to_check(digest, junk), *_others(digest, junk)]
    return [section for section in every if section.total]


def _impostors(digest: Digest, junk: str) -> Section:
    """Those that the user may yet believe come first."""
    lists = (digest.warned, digest.set_aside, digest.waiting, digest.junked, digest.repeated)
    found = sorted(
        (each for items in lists for each in items if each.is_impostor),
        key=lambda each: (bool(each.folder), each.folder == digest.junk_folder, -each.time),
    )

    def where(item: Item) -> str:
        if not item.folder or digest.shadow:
            return "it was not moved"
        return f"it is in {harmless(item.folder, _NAME)}"

    return Section(
        "Possible impostors",
        "Before you answer or pay, ask the sender in a way that you have used before. "
        f"Drag a fake to {junk}, and real mail to your inbox.",
        to_check=True,
        total=len(found),
        rows=[_row(each, _reason(each), where(each)) for each in found[:MAX_TO_CHECK]],
        more=and_more(len(found[MAX_TO_CHECK:])),
        is_warning=True,
    )


def _to_check(digest: Digest, junk: str) -> list[Section]:
    """The section with the likeliest mistake comes first."""
    unsure = harmless(digest.unsure_folder or "", _NAME)
    bring_back, teach = _BRING_BACK.format(junk), _TEACH.format(junk)
    sort_out = f"Drag good mail to your inbox, and spam to {junk}."
    close, aside = ("Junked, but a close call", bring_back), (f"Set aside in {unsure}", sort_out)
    if digest.shadow:
        close = ("Would have junked, as a close call", teach)
        aside = (f"Would have set aside in {unsure}", teach)
    lists = {
        ("Looks good, but your provider junked it", bring_back): digest.provider_junked,
        close: digest.close_calls,
        aside: digest.set_aside,
        (f"Still waiting in {unsure}", sort_out): digest.waiting,
        (f"In {junk}, from an unread digest", bring_back): digest.repeated,
    }
    ranked = []
    for words, items in lists.items():
        # In these two, what has no probability is what the provider junked.
        unscored = 0 if items is digest.provider_junked or items is digest.repeated else 1
        if ordered := _likeliest_good_first(items, unscored):
            shown = ordered[:MAX_TO_CHECK]
            rows = [_row(each, chance_of_spam(each.probability), _reason(each)) for each in shown]
            section = Section(*words, True, len(ordered), rows, and_more(len(ordered) - len(shown)))
            ranked.append((_probability(ordered[0], unscored), section))
    return [section for _, section in sorted(ranked, key=lambda each: each[0])]


def _others(digest: Digest, junk: str) -> list[Section]:
    def either(live: str, in_shadow: str) -> str:
        return in_shadow if digest.shadow else live

    def section(title: str, advice: str, items: list[Item], limit: int = MAX_OTHERS) -> Section:
        rows = [_row(each, folder(each), _reason(each, _BRIEF_REASON)) for each in items[:limit]]
        return Section(title, advice, False, len(items), rows, and_more(len(items) - len(rows)))

    def folder(item: Item) -> str:
        return f"folder {harmless(item.folder, _NAME)}" if item in digest.filed else ""

    bring_back = _BRING_BACK.format(junk)
    return [
        section(
            either(f"Brought back from {junk}", f"Would have brought back from {junk}"),
            either(f"If one is spam, drag it to {junk}.", bring_back),
            _likeliest_good_first(digest.rescued)[::-1],
        ),
        section(
            either("Junked", "Would have junked"),
            either(bring_back, _TEACH.format(junk)),
            _likeliest_good_first(digest.junked),
            MAX_JUNKED,
        ),
        section(
            either("Filed", "Would have filed"),
            either(
                "If one is in the wrong folder, drag it to the right one.",
                "Drag each where it belongs.",
            ),
            sorted(digest.filed, key=lambda each: -each.time),
        ),
        _mailings(digest),
    ]


def _mailings(digest: Digest) -> Section:
    folder = harmless(digest.mailings_folder or "", _NAME)
    ranked = sorted(digest.mailings, key=lambda each: (not each.is_new, -each.count, each.sender))
    rest = ranked[MAX_PUBLISHERS:]
    more = f"and {sum(each.count for each in rest):,} from {plural(len(rest), 'other sender')}"
    return Section(
        f"Would have moved to {folder}" if digest.shadow else f"Moved to {folder}",
        "These mailings were left in place."
        if digest.shadow
        else "To keep a sender's in your inbox, drag one there.",
        to_check=False,
        total=sum(each.count for each in ranked),
        rows=[
            PublisherLine(*_sender(each), f"{each.count:,}", each.is_new)
            for each in ranked[:MAX_PUBLISHERS]
        ],
        more=more if rest else "",
    )


def _row(item: Item, *why: str) -> MessageLine:
    return MessageLine(
        *_sender(item),
        subject=harmless(item.subject, _SUBJECT) or "(no subject)",
        when=day_of(item.time),
        why="; ".join(filter(None, why)),
        id=item.id,
    )


def _reason(item: Item, limit: int = _REASON) -> str:
    """Of several that do not fit, the last are dropped whole."""
    reason = harmless(item.reason, limit).removesuffix(".")
    return reason.rsplit("; ", 1)[0] if reason.endswith("…") else reason


def _sender(source: Item | Publisher) -> tuple[str, str]:
    """The name, unless it only repeats the address, and the address."""
    name, address = harmless(source.name, _NAME), short_address(source.sender)
    return name if name.casefold() != address.casefold() else "", address


def _likeliest_good_first(items: Sequence[Item], unscored: float = 1) -> list[Item]:
    """Less the impostors, which have their own section."""
    others = (each for each in items if not each.is_impostor)
    return sorted(others, key=lambda each: _probability(each, unscored))


def _probability(item: Item, unscored: float) -> float:
    """What has none was decided by its sender, and so is not in doubt."""
    return unscored if item.probability is None else item.probability
