import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imapsort import contacts
from imapsort.contacts import fingerprint, read_contacts

GOOGLE = """\
BEGIN:VCARD
VERSION:3.0
FN:Zoë Müller
EMAIL;TYPE=INTERNET;TYPE=HOME:Zoe@Example.org
item1.EMAIL;TYPE=INTERNET:zoe.mueller@work.
 example
item1.X-ABLabel:Club
NOTE:Introduced by stranger@example.org\\nEMAIL:stranger@example.org
END:VCARD
"""
APPLE = """\
BEGIN:VCARD
VERSION:3.0
PRODID:-//Apple Inc.//macOS 14.4//EN
N:Müller;Zoë;;;
item1.EMAIL;type=INTERNET;type=pref:zoe@example.org
item1.X-ABLabel:_$!<Other>!$_
PHOTO;ENCODING=b;TYPE=JPEG:/9j/4AAQSkZJRgABAQAASABIAAD
 /4QBMRXhpZgAATU0AKgAAAAgAA
item2.EMAIL;type=INTERNET:zoe.mueller@work.example
END:VCARD
"""
OUTLOOK = """\
BEGIN:VCARD
VERSION:2.1
N;LANGUAGE=de;CHARSET=Windows-1252:Müller;Zoë
LABEL;WORK;PREF;CHARSET=Windows-1252;ENCODING=QUOTED-PRINTABLE:Stra=DFe 1=0D=0A=
K=F6ln
EMAIL;PREF;INTERNET:zoe@example.org
EMAIL;INTERNET;ENCODING=QUOTED-PRINTABLE:zoe.mueller=40work.=
example
EMAIL;INTERNET:/o=ExchangeLabs/ou=Exchange Administrative Group/cn=Recipients/cn=zoe
PHOTO;TYPE=JPEG;ENCODING=BASE64:
 /9j/4AAQSkZJRgABAQEAYABgAAD

X-MS-OL-DESIGN;CHARSET=utf-8:<card xmlns="http://schemas.example/cards" ver="1.0"/>
END:VCARD
"""
ANDROID = """\
BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4D=C3=BC=6C=6C=65=72;=5A=6F=C3=AB;;;
TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=43=6C=75=62):+49 30 1234
EMAIL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=43=6C=75=62):zoe@example.org
EMAIL;PREF;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=42=C3=BC=
=72=6F):zoe.mueller@work.example
END:VCARD
"""
GOOGLE_CSV = """\
First Name,Middle Name,Last Name,Notes,Labels,E-mail 1 - Label,E-mail 1 - Value,Phone 1 - Value
Plumber,,,,* myContacts,,,+49 30 1234
Zoë,,Müller,"Introduced by
stranger@example.org",* myContacts,* Home,Zoe@example.org ::: zoe.mueller@work.example,
"""
OUTLOOK_CSV = """\
"Title","First Name","Last Name","E-mail Address","E-mail Display Name","E-mail 2 Address"
"Dr","Zoë","Müller","/o=Work/cn=zoe","Müller, Zoë (zoe.mueller@work.example)","zoe@example.org"
"""
SPREADSHEET = """\
Mes contacts, 2026;;;;
;;;;
Titre;Prénom;Nom;Adresse de messagerie;Adresse de messagerie 2
;Zoë ;Müller; zoe@example.org;zoe.mueller@work.example
;;;;
"""
EXPORTS = {
    "google": GOOGLE,
    "apple": APPLE,
    "outlook": OUTLOOK,
    "android": ANDROID,
    "google-csv": GOOGLE_CSV,
    "outlook-csv": OUTLOOK_CSV,
    "spreadsheet": SPREADSHEET,
}
ZOE = {"zoe@example.org", "zoe.mueller@work.example"}


def read_addresses(path):
    book = read_contacts(path)
    return set(book.names), book.problems


def card(address):
    return f"BEGIN:VCARD\nVERSION:4.0\nEMAIL:{address}\nEND:VCARD\n"


@pytest.fixture
def book(tmp_path):
    return tmp_path / "contacts.vcf"


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_exports_give_names_and_addresses(book, export, encoding, newline):
    book.write_text(EXPORTS[export], encoding, newline=newline)

    assert read_contacts(book) == ([("Zoë Müller", ZOE)], [])


def test_a_shared_address_keeps_its_first_name(book):
    book.write_text("Name,Email\n,home@b.example\nAnn,home@b.example\nBob,home@b.example\n")

    assert read_contacts(book).names == {"home@b.example": "Ann"}


@pytest.mark.parametrize(
    ("typed", "addresses"),
    [
        ("mailto:a@b.example", {"a@b.example"}),
        (" Ann <O'Neil+x@b.example> ", {"o'neil+x@b.example"}),
        ("a@b.example\\, c@b.example", {"a@b.example", "c@b.example"}),
        ("a@bücher.example", {"a@bücher.example", "a@xn--bcher-kva.example"}),
        ("", set()),
    ],
)
def test_addresses_as_people_type_them(book, typed, addresses):
    book.write_text(card(typed), "utf-8")

    assert read_addresses(book) == (addresses, [])


@pytest.mark.parametrize("export", [GOOGLE, OUTLOOK], ids=["folded", "quoted-printable"])
def test_space_at_line_ends_changes_nothing(book, export):
    book.write_text(export.replace("\n", " \n"), "utf-8")

    assert read_addresses(book) == (ZOE, [])


def test_files_joined_without_a_line_end(book):
    book.write_bytes(card("a@b.example").strip().encode() + GOOGLE.encode("utf-8-sig"))

    assert read_addresses(book) == (ZOE | {"a@b.example"}, [])


@pytest.mark.parametrize(
    ("damaged", "said"),
    [
        ("BEGIN:VCARD\nFN:Cut\n", "line 5: the card has no END:VCARD"),
        ("BEGIN:VCARD\nno colon\nnor here\nEND:VCARD\n", "line 6: part of a card"),
        ("FN:Headless\nEND:VCARD\n", "line 5: this is in no card"),
        (card("ann at home"), "line 7: part of a card"),
        pytest.param(
            card("a@" + "".join(map(chr, range(0x4E00, 0x9C20))) + ".cn"), "line 7", id="long"
        ),
        ("BEGIN:VCARD\nEMAIL;CHARSET=x;QUOTED-PRINTABLE:=FF\nEND:VCARD\n", "line 6"),
    ],
)
def test_a_damaged_card_loses_only_itself(book, damaged, said):
    book.write_text(card("a@b.example") + damaged + GOOGLE, "utf-8")

    addresses, (problem,) = read_addresses(book)

    assert addresses == ZOE | {"a@b.example"}
    assert said in problem
    assert "export again" in problem


def test_many_problems_make_few_sentences(book):
    book.write_text(card("nobody") * 100)

    assert len(read_addresses(book)[1]) == contacts.MAX_PROBLEMS + 1


def test_what_is_no_address_book_is_named(tmp_path):
    (tmp_path / "phones.txt").write_text("Name,Phone 1 - Value\nZoe,+49 30 1234\n")
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate((contacts.MAX_MEGABYTES << 20) + 1)
    causes = {
        "phones.txt": "no table of addresses",
        "missing.vcf": "No such file",
        ".": "No .vcf or .csv file",
        "pipe": "not a file",
        "huge": "at most 256 MB",
    }

    for name, cause in causes.items():
        addresses, (problem,) = read_addresses(tmp_path / name)
        assert not addresses
        assert cause in problem


def test_nested_folders_as_vdirsyncer_keeps_them(tmp_path):
    for name, text in {
        "home/1.vcf": card("a@b.example"),
        "home/displayname": "Home",
        "work/team/2.VCF": card("c@b.example"),
        ".stversions/1.vcf": card("deleted@b.example"),
        "home/._1.vcf": "\0",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "loop").symlink_to(tmp_path)

    assert read_addresses(tmp_path) == ({"a@b.example", "c@b.example"}, [])


@pytest.mark.parametrize("given_path", ["book", "book/home/1.vcf"])
def test_the_fingerprint_follows_every_change(tmp_path, given_path):
    file, path = tmp_path / "book/home/1.vcf", tmp_path / given_path
    seen = [fingerprint(path)]
    file.parent.mkdir(parents=True)
    for text in (card("a@b.example"), GOOGLE):
        file.write_text(text, "utf-8")
        seen.append(fingerprint(path))
    assert fingerprint(path) == seen[-1]
    file.unlink()

    assert len(set(seen)) == 3
    assert fingerprint(path) != seen[-1]


def test_the_fingerprint_needs_no_parser():
    code = (
        "import sys; from imapsort import contacts; contacts.fingerprint('x'); print(*sys.modules)"
    )

    assert "vobject" not in subprocess.check_output([sys.executable, "-c", code], text=True)


PIECES = st.sampled_from((APPLE + OUTLOOK).encode().splitlines(keepends=True)) | st.binary()


@given(st.lists(PIECES))
def test_no_damage_reaches_the_card_before_it(tmp_path_factory, pieces):
    book = tmp_path_factory.getbasetemp() / "fuzzed.vcf"
    book.write_bytes(GOOGLE.encode() + b"\n" + b"".join(pieces))

    assert read_addresses(book)[0] >= ZOE
