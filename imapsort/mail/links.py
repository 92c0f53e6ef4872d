"""Links: finding them in text, cutting their secrets off, and choosing the ones to keep."""

import re
from collections.abc import Iterable

from imapsort.mail.domains import link_host

MAX_LINK_CHARS = 80

# A plain set in front makes the search three times quicker.
_URL = re.compile(r"[HhWw](?i:ttps?://|ww\.)[^\s<>\"')\]]+")
# East Asian text goes on after a link without a space.
_QUERY = re.compile(r'[?#][^\s<>"\u3000-\u30ff\u4e00-\u9fff]+')
_LOOKS_LIKE_LINK = re.compile(r"://|mailto:|www\.|\w\.[a-z]{2,20}(?::\d+)?/", re.IGNORECASE)
_PUNCTUATION = ").,;:!?]'*"


def links_in(text: str) -> list[str]:
    return _URL.findall(text) if "://" in text or "w." in text or "W." in text else []


def without_queries(line: str) -> str:
    """Text less its links' queries and fragments, which hold sign-in and tracking tokens."""
    if "?" not in line and "#" not in line:
        return line
    kept, start, word_start = [], 0, 0
    for query in _QUERY.finditer(line):
        word_start = max(line.rfind(" ", word_start, query.start()), word_start)
        has_value = "=" in query[0] and "?" in query[0]
        if has_value or _LOOKS_LIKE_LINK.search(line, word_start, query.start()):
            kept.append(line[start : query.start()])
            start = query.start() + len(query[0].rstrip(_PUNCTUATION))
        word_start = query.end()
    return "".join(kept) + line[start:]


def header_without_queries(name: str, value: str) -> str:
    """An unfolded header value less its links' queries."""
    if name.startswith("list-") and ("?" in value or "#" in value):
        # A link may be folded anywhere (RFC 2369, 2).
        value = re.sub(r"<[^<>]*", lambda link: link[0].replace(" ", ""), value)
    return without_queries(value)


def stem(link: str) -> str:
    """A link less its query and fragment, at the length that is kept."""
    link = link.partition("?")[0].partition("#")[0].strip()
    # A data: link holds a whole file.
    return link.partition(",")[0][:30] if link[:5].lower() == "data:" else link[:MAX_LINK_CHARS]


def varied(links: Iterable[str], limit: int) -> list[str]:
    """So many stems, in their order. Each host gets a place before any gets a second."""
    stems = [each for each in dict.fromkeys(map(stem, links)) if each]
    if len(stems) <= limit:
        return stems
    first_of_host = set({link_host(each): each for each in reversed(stems)}.values())
    chosen = set(sorted(stems, key=lambda each: each not in first_of_host)[:limit])
    return [each for each in stems if each in chosen]
