"""Well-known names, the sites that they belong to, and the ways in which they are borrowed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from imapsort.learn import lists
from imapsort.learn.spelling import plain, unaccented

_LONGEST_NAME = 4  # words
_FEWEST_LETTERS = 5  # for a name to be known in disguise
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")
_ODDLY_WRITTEN = re.compile(r"[a-z]I|[A-Z]{2}l|[A-Z]l[A-Z]|[A-Za-z]\d|\d[A-Za-z]")
_ALIKE = str.maketrans("01i35", "olles")


class Brand(NamedTuple):
    name: str
    sites: lists.Sites
    is_ordinary_word: bool

    @property
    def has_branches(self) -> bool:
        """Whether each of many branches has a site with the name in it."""
        return "*" in self.sites.entries


def domain_words(text: str) -> list[str]:
    """In lower case and without accents, as a domain would spell them."""
    text = text if text.isascii() else unaccented(plain(text.replace("™", "")))
    return _WORD.findall(text.casefold().replace("'", ""))


def _shape(word: str) -> str:
    """The same for words that look the same, as `paypa1` and `paypall` do."""
    return word.translate(_ALIKE).replace("rn", "m").replace("vv", "w").replace("ll", "l")


def _read_brands() -> Iterator[tuple[str, Brand]]:
    for line in lists.lines("brands"):
        names, _, owned = line.partition(": ")
        sites = lists.Sites(frozenset(owned.split()))
        for name in names.split(", "):
            brand, words = Brand(name.lstrip("~"), sites, name.startswith("~")), domain_words(name)
            yield " ".join(words), brand
            yield "".join(words), brand


_BRANDS = dict(_read_brands())
_FIRST_WORDS = frozenset(key.partition(" ")[0] for key in _BRANDS)
_DISTINCT = {key: brand for key, brand in _BRANDS.items() if not brand.is_ordinary_word}
_SHAPES = {_shape(key): brand for key, brand in _DISTINCT.items() if len(key) >= _FEWEST_LETTERS}
_UNSPACED = {key: brand for key, brand in _DISTINCT.items() if max(key) > "\u2e7f"}
WELL_KNOWN = lists.Sites(
    lists.words("well_known").union(*(brand.sites.entries for brand in _BRANDS.values()))
)


def _mentions(words: Sequence[str]) -> Iterator[tuple[Brand, list[str]]]:
    """Each brand among the words, with the words that are left."""
    for start, word in enumerate(words):
        if word in _FIRST_WORDS:
            for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
                if brand := _BRANDS.get(" ".join(words[start:end])):
                    yield brand, [*words[:start], *words[end:]]


def named(words: Sequence[str]) -> Brand | None:
    """The brand that the words mention, unless its name could mean something else."""
    for brand, _ in _mentions(words):
        if not brand.is_ordinary_word:
            return brand
    joined = "".join(words)
    if joined.isascii():
        return None
    return next((brand for key, brand in _UNSPACED.items() if key in joined), None)


def claimed(words: Sequence[str]) -> Brand | None:
    """The brand that a name claims to be: it stands alone, or with words such as `support`."""
    for brand, rest in _mentions(words):
        if all(word in lists.SERVICE_WORDS or not word.isalpha() for word in rest):
            return brand
    return None


def disguised(text: str) -> Brand | None:
    """The brand that a word in the text looks like, and is not.

    A word that is written in the ordinary way may be a name, as Antal is. It counts only if it is
    long, and nothing but a desk's words goes with it.
    """
    words = domain_words(text)
    for word in words:
        if word not in _BRANDS and (brand := _SHAPES.get(_shape(word))):
            is_alone = lists.SERVICE_WORDS.issuperset(set(words) - {word})
            if _ODDLY_WRITTEN.search(text) or (is_alone and len(word) > _FEWEST_LETTERS):
                return brand
    return None


def glued(label: str) -> Brand | None:
    """The brand in a label such as `paypalsecure`."""
    for cut in range(2, len(label) - 1):
        head, tail = label[:cut], label[cut:]
        if head in _DISTINCT and tail in lists.SERVICE_WORDS:
            return _DISTINCT[head]
        if tail in _DISTINCT and head in lists.SERVICE_WORDS:
            return _DISTINCT[tail]
    return None
