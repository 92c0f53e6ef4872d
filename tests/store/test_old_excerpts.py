"""Excerpts of format 1 are read, and lose their tokens and attachments."""

import pytest

from imapsort.mail.message import Authenticity, Message
from imapsort.store.migrations.old_excerpts import from_format_1, scrubbed

WRITTEN_BY_THE_FIRST_RELEASE = bytes.fromhex(
    "78016d8d310ec2301004bf72da3ac23d4228543c80d27271492e8a517258ce45ca6ff8085d3e468c4405edeeec"
    "8ef71e7d7e4ca80817553ab16adde728da1d64e5298d7246a8c8635e9abbb456c06bde5edb5310f60237111acc"
    "d27c748ebf1bd7ec9cc7bffc7396381b99ace6d2c8518b01bfe6e2e2c506518b2dc21b82f03a1c"
)


def test_an_excerpt_of_format_version_1_is_read():
    assert from_format_1(WRITTEN_BY_THE_FIRST_RELEASE) == Message(
        headers=(("from", "Ann <ann@friend.example>"), ("subject", "Grüße")),
        text="See https://a.example/b",
        links=("https://a.example/b",),
        traits=("part text/plain",),
        sender="ann@friend.example",
        authenticity=Authenticity.AUTHENTIC,
    )


def test_an_old_message_loses_its_tokens_and_keeps_the_rest():
    old = Message(
        headers=(("list-unsubscribe", "<https://a.example/?t=SEC"), ("message-id", "<a?b=c@d>")),
        text="Join us BEGIN:VCALENDAR URL:https://meet.example/SECRET END:VCALENDAR on Monday",
        links=("https://a.example/#SECRET", "https://meet.example/SECRET"),
        sender="a@b.example",
    )

    assert scrubbed(old) == Message(
        headers=(("list-unsubscribe", "<https://a.example/"), ("message-id", "<a?b=c@d>")),
        text="Join us on Monday",
        links=("https://a.example/",),
        sender="a@b.example",
    )


@pytest.mark.parametrize(
    ("traits", "is_kept"),
    [
        (["part text/csv", "file pay.csv"], False),
        (["file Makefile"], False),
        (["part image/png", "file logo.png", "file keys.txt"], False),
        (["part message/rfc822", "file letter"], False),
        (["part application/pdf", "file a.pdf", "file b.pdf"], True),
        (["part application/octet-stream", "file keys.txt"], True),
        (["part text/calendar", "file invite.ics"], True),
    ],
)
def test_old_text_goes_if_a_text_attachment_may_be_in_it(traits, is_kept):
    body = ("part multipart/mixed", "part text/plain", "charset utf-8")

    assert bool(scrubbed(Message(text="Hello", traits=(*body, *traits))).text) is is_kept
