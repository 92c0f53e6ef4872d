"""One entry of an address book, whatever the format of its file."""

import re
from typing import NamedTuple

MAX_NAME_CHARS = 100
MAX_ADDRESS_CHARS = 254  # RFC 5321, 4.5.3.1.3

# Patterns are left for `re` to compile, since most passes read no address book.
_ADDRESS = r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]++(?:\.[\w-]++)+"
_SEPARATORS = r'[\s<>(),;:\\"]+'


class Contact(NamedTuple):
    name: str  # or ""
    addresses: frozenset[str]  # in lower case


def name_from(*parts: str) -> str:
    """The parts on one line. Some programs give an address where they know no name."""
    name = " ".join(" ".join(parts).split())[:MAX_NAME_CHARS]
    return "" if "@" in name else name


def words_in(value: str) -> list[str]:
    return [word for word in re.split(_SEPARATORS, value.lower()) if word not in ("", "mailto")]


def is_address(word: str) -> bool:
    return len(word) <= MAX_ADDRESS_CHARS and bool(re.fullmatch(_ADDRESS, word))


def addresses_in(value: str) -> set[str]:
    """The addresses in a field, where people also type `Ann <ann@a.example>`, or several.

    Raises ValueError for a domain that cannot exist.
    """
    found = set(filter(is_address, words_in(value)))
    # A sender's domain arrives in Punycode.
    parts = (address.rpartition("@") for address in found if not address.isascii())
    return found | {f"{local}@{domain.encode('idna').decode()}" for local, _, domain in parts}
