"""Traits that tell a classifier of tricks which the text and the links no longer show."""

import re
from collections.abc import Iterable, Iterator

from imapsort.mail.decoding import visible, visible_start
from imapsort.mail.domains import address_site, has_known_suffix, in_punycode, link_host, site

HIDDEN_TEXT = "hidden text"
MOSTLY_HIDDEN_TEXT = "mostly hidden text"
LINK_NAMES_ANOTHER_SITE = "link names another site"
LINK_NAMES_A_THIRD_SITE = "link names a site that is not the sender's"

# A newsletter's title and preview line stay under this.
MUCH_HIDDEN_CHARS = 400

_NAMED_HOST = re.compile(r"(?:.{0,60}?(https?://|www\.))?((?:[\w-]++\.)++[\w-]++)(?(1)|(?:/\S*)?$)")


def disguises(
    shown: str, hidden: str, anchors: Iterable[tuple[str, str]], sender: str
) -> Iterator[str]:
    if len(hidden) >= MUCH_HIDDEN_CHARS:
        hidden_chars = len(visible_start(hidden, max(MUCH_HIDDEN_CHARS, len(shown) + 1)))
        if hidden_chars >= MUCH_HIDDEN_CHARS:
            yield HIDDEN_TEXT
            if hidden_chars > len(shown):
                yield MOSTLY_HIDDEN_TEXT
    for target, label in anchors:
        named = _named_host(label) if "." in label else ""
        if named and (host := link_host(target.strip())) and site(host) != site(named):
            yield LINK_NAMES_ANOTHER_SITE
            # A shop that counts clicks shows its own name on its mailing service's link.
            if site(named) != address_site(sender):
                yield LINK_NAMES_A_THIRD_SITE


def _named_host(label: str) -> str:
    found = _NAMED_HOST.match(visible(label[:200]).lower())
    return in_punycode(found[2]) if found and (found[1] or has_known_suffix(found[2])) else ""
