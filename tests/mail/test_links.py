"""Tokens in links stay out of the state file."""

import pytest

from imapsort.mail.message import Message
from imapsort.mail.reader import read

TEXTS = [
    ("Go to https://a.example/b?token=SECRET now", "Go to https://a.example/b now"),
    ("(see HTTP://a.example/#SECRET).", "(see HTTP://a.example/)."),
    ("<https://a.example?SECRET> or www.b.example?SECRET", "<https://a.example> or www.b.example"),
    ("a.example/reset?SECRET and myapp:open?code=SECRET", "a.example/reset and myapp:open"),
    ("https://a.example/?name=Jörg&t=SECRET请点击", "https://a.example/请点击"),
    ("Seen https://a.example/b? Why?Order #12, C#/F#", None),
]


@pytest.mark.parametrize(("text", "expected"), TEXTS)
def test_queries_and_fragments_leave_the_text(text, expected):
    assert read(f"Subject: a\r\n\r\n{text}".encode()).message.text == (expected or text)


def test_no_field_of_an_excerpt_holds_a_token():
    raw = (
        b"Subject: https://a.example/?t=SECRET\r\nContent-Type: text/html\r\n"
        b"List-Unsubscribe: <mailto:a@b.example?subject=SECRET>,\r\n <https://b.example/?a=1&\r\n"
        b" t=SECRET>\r\n\r\n<a href=https://c.example/#SECRET>https://c.example/?SECRET</a>"
        b"<img src=https://d.example/?SECRET><img src='data:text/plain,SECRET'>"
    )
    message = read(raw).message

    assert "SECRET" not in repr(Message.from_excerpt(message.to_excerpt()))
    assert message.header("List-Unsubscribe") == "<mailto:a@b.example>, <https://b.example/>"


@pytest.mark.parametrize(
    ("label", "target", "is_false"),
    [
        ("www.Bücher.example", "www.xn--bcher-kva.example", False),
        ("https://xn--bcher-kva.example", "bu\u0308cher.example", False),
        ("пример.рф", "xn--e1afmkfd.xn--p1ai", False),
        ("www.bucher.example", "www.xn--bcher-kva.example", True),
    ],
)
def test_a_name_and_its_punycode_are_one_site(label, target, is_false):
    raw = f'Content-Type: text/html; charset=utf-8\r\n\r\n<a href="https://{target}/">{label}</a>'

    assert ("link names another site" in read(raw.encode()).message.traits) is is_false
