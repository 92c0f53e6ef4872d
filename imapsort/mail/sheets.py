"""A page's style sheets, and which of their declarations apply to an element.

Rules are looked up by tag, class and id. No selector is ever matched against the page, so the
cost is linear whatever a sender writes. A rule that may not apply can show text, but not hide it.
"""

import functools
import re
from collections.abc import Iterable, Iterator

from imapsort.mail import css
from imapsort.mail.css import Declaration

MAX_CLASSES = 12  # of one element

_EVERY_SCREEN = ("", "all", "screen", "only screen")
_BRACE = re.compile(r"([{}])")
_SIMPLE_SELECTOR = re.compile(r"\*|[a-z\d]*+(?:[.#][\w-]++)?")

# By aspect: importance, specificity, place in the sheets, and the declaration itself.
Ranked = dict[str, tuple[bool, int, int, Declaration]]


class Sheets:
    def __init__(self, sheets: Iterable[tuple[str, str]]) -> None:
        """Takes the `media` attribute and the text of each."""
        self._rules = _index(tuple(sheets))
        self.for_element = functools.cache(self._for_element)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def _for_element(self, tag: str, classes: str, id_: str) -> tuple[Declaration, ...]:
        """The declarations that win the cascade."""
        names = ["", f"#{id_}", *(f".{name}" for name in classes.split()[:MAX_CLASSES])]
        selectors = (f"{start}{name}".lower() or "*" for name in names for start in ("", tag))
        ranked = (entry for each in selectors for entry in self._rules.get(each, {}).values())
        winners = {entry[3].aspect: entry[3] for entry in sorted(ranked, key=lambda it: it[:3])}
        return tuple(winners.values())


@functools.lru_cache(maxsize=16)  # a sender's mailings share their sheets
def _index(sheets: tuple[tuple[str, str], ...]) -> dict[str, Ranked]:
    index: dict[str, Ranked] = {}
    rules = (rule for media, text in sheets for rule in _rules(media, text))
    for place, (selectors, declared, always) in enumerate(rules):
        showing = [_as_showing(each) for each in declared if each.value is not True]
        for selector in selectors.lower().split(","):
            # `.a > p.b:hover` is taken for a rule that some `p.b` has.
            subject = _SIMPLE_SELECTOR.match(re.split("[ >+~]", selector := selector.strip())[-1])
            if not subject or not subject[0]:
                continue
            specificity = 100 * selector.count("#") + 10 * selector.count(".")
            specificity += selector.count(" ") + selector[0].isalpha()
            ranked = index.setdefault(subject[0], {})
            for each in declared if always and subject[0] == selector else showing:
                entry = (each.important, specificity, place, each)
                if each.aspect not in ranked or entry[:3] >= ranked[each.aspect][:3]:
                    ranked[each.aspect] = entry
    return index


def _as_showing(declared: Declaration) -> Declaration:
    """An unknown colour blends with no other."""
    return declared if declared.value is False else declared._replace(value=css.UNKNOWN)


def _rules(media: str, sheet: str) -> Iterator[tuple[str, list[Declaration], bool]]:
    """Each rule's selectors and declarations, and whether it holds on every screen."""
    pieces = _BRACE.split(css.plain(sheet).replace("<!--", "").replace("-->", "") + "}")
    blocks = [("@", media.strip().lower() in _EVERY_SCREEN)]  # those that are open
    for before, brace in zip(pieces[::2], pieces[1::2], strict=False):
        heading, always = blocks[-1]
        if brace == "{":
            if len(blocks) > 1:
                always &= heading.lower().removeprefix("@media ") in _EVERY_SCREEN
            blocks.append((" ".join(before.rpartition(";")[2].split()), always))
        elif len(blocks) > 1:
            blocks.pop()
            declared = {(each.aspect, each.important): each for each in css.declarations(before)}
            if declared and not heading.startswith("@"):
                yield heading, list(declared.values()), always
