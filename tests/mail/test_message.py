"""A message's fields, and the excerpt that the state file keeps of it."""

import json
import zlib

import pytest

from imapsort.mail.message import _USUAL, Authenticity, Message
from imapsort.mail.reader import read


def test_the_layout_of_an_excerpt():
    message = Message(
        headers=(("subject", "Grüße"),),
        text="text",
        links=("anchor", "image"),
        traits=("trait",),
        sender="a@b",
        authenticity=Authenticity.FORGED,
        image_count=1,
    )
    layout = [[["subject", "Grüße"]], "text", ["anchor", "image"], ["trait"], "a@b", "forged", 1]

    assert zlib.crc32(_USUAL) == 184722374  # or stored excerpts could no longer be read
    assert json.loads(zlib.decompressobj(zdict=_USUAL).decompress(message.to_excerpt())) == layout
    assert Message.from_excerpt(message.to_excerpt()) == message


@pytest.mark.parametrize(
    ("header", "field", "expected"),
    [
        ('From: "Lee, Ann" <ann@b.example>', "display_name", "Lee, Ann"),
        ("From: =?utf-8?q?J=C3=B6rg?= <j@b.example>", "display_name", "Jörg"),
        ('From: "Bank <a@bank.example>" <x@b.example>', "display_name", "Bank <a@bank.example>"),
        ("From: ann@b.example (Ann Lee)", "display_name", "Ann Lee"),
        ("From: ann@b.example", "display_name", ""),
        ("List-Id: Our talk <Talk.club.example>", "list_id", "talk.club.example"),
        ("List-Id: talk.club.example", "list_id", "talk.club.example"),
        ("Message-ID:\r\n <A1@b.example> (added)", "message_id", "a1@b.example"),
        ("Message-ID: a1@b.example", "message_id", "a1@b.example"),
        ("Message-ID: <>", "message_id", ""),
        ("Message-ID: <a.de/b?c=d@e>", "message_id", "a.de/b?c=d@e"),
        ("References: <A@x>,<b@\r\n x>\r\nIn-Reply-To: <b@x>", "references", ("a@x", "b@x")),
        ("In-Reply-To: Your letter of Monday <a@x>", "references", ("a@x",)),
        ("In-Reply-To: Your letter of Monday", "references", ()),
        ("References: <a@x> <Q1w==@protonmail.internalid>", "references", ("a@x",)),
        ("References: <Q1w==@protonmail.internalid>", "headers", ()),
        (
            "Message-ID: <a@x>\r\nReferences: <A@x>\r\nIn-Reply-To: <a@x>",
            "headers",
            (("message-id", "<a@x>"),),
        ),
    ],
)
def test_fields_of_the_header(header, field, expected):
    assert getattr(read(header.encode()).message, field) == expected


def test_a_long_thread_keeps_its_start_and_its_end():
    ids = [f"{number}.{'x' * 60}@b.example" for number in range(200)]
    raw = "References: " + "\r\n ".join(f"<{each}>" for each in ids)

    assert read(raw.encode()).message.references == (*ids[:2], *ids[-6:])


@pytest.mark.parametrize("kind", ["message/rfc822", "text/rfc822-headers", "text/plain"])
def test_a_bounce_follows_the_message_that_it_returns(kind):
    returned = (
        f"--b\r\nContent-Type: {kind}\r\n\r\nTo: a@x\r\nMessage-Id:\r\n <Sent@x>\r\n\r\n--b--"
    )
    rest = f"\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nSorry\r\n{returned}"

    assert read(f"From: MAILER-DAEMON@x{rest}".encode()).message.references == ("sent@x",)
    assert read(f"From: ann@x{rest}".encode()).message.references == ()
