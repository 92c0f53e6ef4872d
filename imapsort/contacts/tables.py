"""Contacts from the CSV files that Outlook and Google export, and that spreadsheets save again."""

import contextlib
import csv
import io
import itertools
from collections.abc import Iterator, Mapping

from imapsort.contacts.contact import Contact, addresses_in, is_address, name_from, words_in

MAX_ROWS_ABOVE_HEADINGS = 20

_DELIMITERS = ",;\t|"
# Outlook translates its headings. In other languages the addresses are read without their names.
_GIVEN_NAME = """first name, given name, vorname, prénom, nombre, nome, voornaam, förnamn, fornavn,
    etunimi, imię, jméno, имя, 名"""
_FAMILY_NAME = """last name, family name, surname, nachname, nom, apellidos, cognome, sobrenome,
    achternaam, efternamn, efternavn, etternavn, sukunimi, nazwisko, příjmení, фамилия, 姓"""
_FULL_NAME = "name, full name, display name"


def read(text: str) -> tuple[list[Contact], list[str]]:
    """A contact for each row that holds an address, and the faults."""
    headings, delimiter = max(
        ((_headings(text, each), each) for each in _DELIMITERS), key=lambda found: len(found[0])
    )
    given, family, full = (
        _column(headings, names) for names in (_GIVEN_NAME, _FAMILY_NAME, _FULL_NAME)
    )
    contacts, faults, line = [], [], 0
    try:
        for line, cells in _rows(text, delimiter):
            try:
                addresses = _addresses(cells, headings)
            except ValueError:
                faults.append(f"line {line}: an address cannot be read")
                continue
            name = name_from(cells.get(given, ""), cells.get(family, ""))
            if addresses:
                contacts.append(Contact(name or name_from(cells.get(full, "")), addresses))
    except csv.Error:
        faults.append(f"after line {line}: a quotation mark is never closed")
    return contacts, faults


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, dict[int, str]]]:
    """Each row's last line, and its filled cells by column."""
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    for row in rows:
        yield rows.line_num, {at: cell.strip() for at, cell in enumerate(row) if cell.strip()}


def _headings(text: str, delimiter: str) -> dict[int, str]:
    """The fullest row above the first address. A title or a contact leaves cells empty."""
    fullest: dict[int, str] = {}
    with contextlib.suppress(csv.Error):
        for _, cells in itertools.islice(_rows(text, delimiter), MAX_ROWS_ABOVE_HEADINGS):
            if any("@" in cell for cell in cells.values()):
                break
            fullest = max(fullest, cells, key=len)
    return {at: " ".join(cell.lower().replace("_", " ").split()) for at, cell in fullest.items()}


def _column(headings: Mapping[int, str], names: str) -> int:
    """The first that has one of these headings, or -1."""
    wanted = {name.strip() for name in names.split(",")}
    return next((at for at, heading in headings.items() if heading in wanted), -1)


def _addresses(cells: Mapping[int, str], headings: Mapping[int, str]) -> frozenset[str]:
    """Those in a column for mail, and in any cell that holds nothing else; not those in notes."""
    found: set[str] = set()
    for at, cell in cells.items():
        if "@" in cell and ("mail" in headings.get(at, "") or all(map(is_address, words_in(cell)))):
            found |= addresses_in(cell)
    return frozenset(found)
