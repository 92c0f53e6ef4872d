"""Who owns a host name, by the Public Suffix List that `publicsuffixlist` ships. Offline."""

import functools
import re
import unicodedata
from typing import TYPE_CHECKING

from imapsort.mail.message import Message

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

MAX_HOST_CHARS = 253
MAX_LABEL_CHARS = 59  # and `xn--`

# Browsers take a backslash for a slash, and what stands before the last @ for a user name.
_HOST_OF_LINK = re.compile(
    r"(?:(?:https?:|ftp:)?[/\\]{2,}(?:[^/\\?#]*@)?|(?=www\.))(\[[\w:.]+\]|[^/\\?#:\s]+)",
    re.IGNORECASE,
)


@functools.lru_cache(maxsize=4096)
def site(host: str) -> str:
    """The domain that one owner holds: `mx.example.co.uk` gives `example.co.uk`.

    Tenants of a shared host, such as `a.github.io` and `b.github.io`, are two sites. An IP
    address, a bare name or a public suffix is its own site.
    """
    host = host.lower().strip(".")
    if host.count(".") < 2 or host.rpartition(".")[2].rstrip("]").isdigit():
        return host
    return _suffixes(host).privatesuffix(host) or host


def address_site(address: str) -> str:
    return site(address.rpartition("@")[2])


def sender_site(message: Message) -> str:
    """The site of the From address, or "" if there is none."""
    return address_site(message.sender)


def has_known_suffix(host: str) -> bool:
    """Tells `shop.de` from `bill.pdf`."""
    return bool(_suffixes(host).privatesuffix(host, accept_unknown=False))


def link_host(link: str) -> str:
    """The host that a web link leads to, or "" for any other link."""
    found = _HOST_OF_LINK.match(link)
    return in_punycode(found[1].lower()[-MAX_HOST_CHARS:]) if found else ""


def in_punycode(host: str) -> str:
    """A host name as addresses spell it: `bücher.de` gives `xn--bcher-kva.de` (RFC 3492)."""
    if host.isascii():
        return host
    labels = unicodedata.normalize("NFC", host).split(".")
    return ".".join(map(_label_in_punycode, labels))


def _label_in_punycode(label: str) -> str:
    """Encoding takes quadratic time, so what is too long for a label stays as it is."""
    if label.isascii() or len(label) > MAX_LABEL_CHARS:
        return label
    return "xn--" + label.encode("punycode").decode()


def _suffixes(host: str) -> "PublicSuffixList":
    """Loading the whole list takes 15 to 30 ms, and a run may have only one message to read."""
    top_level = host.rpartition(".")[2]
    if "xn--" in host:
        return _loaded(None)
    return _loaded(top_level if top_level in _rules_by_top_level() else "")


@functools.cache
def _loaded(top_level: str | None) -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    if top_level is None:
        return PublicSuffixList()
    return PublicSuffixList(_rules_by_top_level().get(top_level, []), accept_encoded_idn=False)


@functools.cache
def _rules_by_top_level() -> dict[str, list[str]]:
    from publicsuffixlist import PSLFILE

    rules: dict[str, list[str]] = {}
    with open(PSLFILE, encoding="utf-8") as listing:
        for line in listing.read().split("\n"):
            if line and line[0] != "/":
                rules.setdefault(line.rpartition(".")[2], []).append(line)
    return rules
