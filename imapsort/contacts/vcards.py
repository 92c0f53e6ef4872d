"""Contacts from vCards (RFC 6350, and versions 2.1 and 3.0)."""

import io
import re
from dataclasses import dataclass, field
from types import SimpleNamespace

from vobject import base as vobject

from imapsort.contacts.contact import Contact, addresses_in, name_from

MAX_LINE_CHARS = 2000  # of a property that is read

# Files joined by `cat` may have no line end between them.
_BEGIN = re.compile(r"(END:VCARD\ufeff?)?BEGIN: *+VCARD", re.IGNORECASE)
_END = re.compile(r"END: *+VCARD", re.IGNORECASE)
_PROPERTY = re.compile(r"(?:[\w-]++\.)?([\w-]++)(?:;[^:]*+)?:")
# Android writes a label as X-CUSTOM(CHARSET=UTF-8,...), which no version of vCard allows.
_PRIVATE_PARAMETER = re.compile(r';X-(?:"[^"]*+"|[^;:"])*+', re.IGNORECASE)


@dataclass
class _Card:
    line: int  # where it begins
    is_open: bool = True
    full_name: str = ""
    name_in_parts: str = ""
    addresses: set[str] = field(default_factory=set)


def holds_a_card(text: str) -> bool:
    return bool(re.search(r"(?i)BEGIN: *+VCARD", text))


def read(text: str) -> tuple[list[Contact], list[str]]:
    """The contacts, and the first fault in each card. A damaged line costs no other line."""
    cards = [_Card(0, is_open=False)]
    faults: dict[int, str] = {}
    for line, number in vobject.getLogicalLines(_trimmed(text)):
        line, card = line.strip("\ufeff\x1a \t"), cards[-1]
        if begin := _BEGIN.fullmatch(line):
            card.is_open &= not begin[1]
            cards.append(_Card(number))
        elif card.is_open and line:
            try:
                _read_property(line, card)
            except (vobject.VObjectError, ValueError, LookupError):
                faults.setdefault(card.line, f"line {number}: part of a card cannot be read")
        elif line:
            faults.setdefault(card.line, f"line {number}: this is in no card")
    for card in cards:
        if card.is_open:
            faults.setdefault(card.line, f"line {card.line}: the card has no END:VCARD")
    contacts = [
        Contact(card.full_name or card.name_in_parts, frozenset(card.addresses))
        for card in cards[1:]
    ]
    return contacts, [faults[line] for line in sorted(faults)]


def _read_property(line: str, card: _Card) -> None:
    if not (found := _PROPERTY.match(line)):
        raise ValueError
    card.is_open = not _END.fullmatch(line)
    match found[1].upper():
        case "FN":
            card.full_name = name_from(re.sub(r"\\(.)", r"\1", _value(line)))
        case "N":
            family, given, *_ = f"{_value(line)};".split(";")
            card.name_in_parts = name_from(given, family)
        case "EMAIL":
            value = _value(line)
            addresses = addresses_in(value)
            # Outlook exports colleagues under their Exchange names, which begin with /o=.
            if value and not addresses and not value.lower().startswith("/o="):
                raise ValueError
            card.addresses |= addresses


def _value(line: str) -> str:
    if len(line) > MAX_LINE_CHARS:
        raise ValueError
    value: str = vobject.ContentLine(*vobject.parseLine(_PRIVATE_PARAMETER.sub("", line))).value
    return value.strip()


def _trimmed(text: str) -> SimpleNamespace:
    """Space at the end of a line would hide its `=`, or land in the middle of a folded address."""
    lines = (line.rstrip() + "\n" for line in io.StringIO(text, newline=None))
    return SimpleNamespace(readline=lambda: next(lines, ""))
