"""The people in an address book: a vCard or CSV file, or a folder of them."""

import itertools
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from imapsort.contacts.contact import Contact

MAX_FILES = 50_000
MAX_MEGABYTES = 256  # a file; photos make an export large
MAX_PROBLEMS = 5

_SUFFIXES = (".vcf", ".vcard", ".csv")
_EXPORT = "export your contacts as vCard (.vcf) or CSV"


class AddressBook(NamedTuple):
    contacts: list[Contact]  # those that have an address
    problems: list[str]  # a sentence for each thing that could not be read

    @property
    def names(self) -> dict[str, str]:
        """Every address, with the first name that it is listed under, or ""."""
        names: dict[str, str] = {}
        for contact in self.contacts:
            names |= {address: names.get(address) or contact.name for address in contact.addresses}
        return names


def fingerprint(path: Path) -> str:
    """Changes when the address book does. It opens no file, since every pass asks."""
    seen: list[object] = []
    for file in _files(path):
        try:
            status = os.stat(file)
            # A sync tool may put the old mtime back, but it cannot set ctime.
            facts = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            seen.append((file, facts))
        except OSError as error:
            seen.append((file, error.errno))
    return f"{zlib.crc32(ascii(seen).encode()):x}"


def read_contacts(path: Path) -> AddressBook:
    files = _files(path)
    if len(files) > MAX_FILES:
        return AddressBook(
            [],
            [f"{path} holds over {MAX_FILES:,} files; set `contacts` to the address book alone."],
        )
    exports = [file for file in files if file == str(path) or file.lower().endswith(_SUFFIXES)]
    if not exports:
        return AddressBook(
            [], [f"No .vcf or .csv file was found in {path}; {_EXPORT}, or check `contacts`."]
        )
    contacts: list[Contact] = []
    problems: list[str] = []
    for file in exports:
        try:
            found, faults = _read_file(file)
        except OSError as error:
            found, faults = [], [f"Cannot read {file} ({error.strerror}); check `contacts`."]
        contacts += (contact for contact in found if contact.addresses)
        problems += faults
    if len(problems) > MAX_PROBLEMS:
        problems[MAX_PROBLEMS:] = [f"More of {path} cannot be read; {_EXPORT} again."]
    return AddressBook(contacts, problems)


def _files(path: Path) -> list[str]:
    if not os.path.isdir(path):
        return [str(path)]
    return sorted(itertools.islice(_walk(path), MAX_FILES + 1))


def _walk(path: Path) -> Iterator[str]:
    """Hidden files are other tools' drafts and old versions."""
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = (name for name in subfolders if not name.startswith("."))
        yield from (f"{folder}/{name}" for name in names if not name.startswith("."))


def _read_file(file: str) -> tuple[list[Contact], list[str]]:
    """The format goes by what the file holds, not by its name."""
    from imapsort.contacts import tables, vcards
    from imapsort.mail.decoding import decode

    if os.stat(file).st_size > MAX_MEGABYTES << 20 or not os.path.isfile(file):
        return [], [f"{file} is not a file of at most {MAX_MEGABYTES} MB; check `contacts`."]
    text = decode(Path(file).read_bytes(), "")
    contacts, faults = (vcards if vcards.holds_a_card(text) else tables).read(text)
    if not contacts:
        return [], [f"{file} holds no vCard, and no table of addresses; {_EXPORT}, and unpack it."]
    return contacts, [f"{file}, {fault}; mend it, or export again." for fault in faults]
