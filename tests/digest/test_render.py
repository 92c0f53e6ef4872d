import email
import email.policy
import re
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

from imapsort.digest.content import Digest, Item, Publisher
from imapsort.digest.outline import MAX_TROUBLES
from imapsort.digest.render import as_html, as_message, as_text
from imapsort.digest.sections import MAX_JUNKED, MAX_PUBLISHERS, MAX_TO_CHECK
from tests.digest.test_harmless import LINK

NOON = 1741089600.0
EMPTY = Digest("home", "you@home.example", NOON - 86400, NOON, False, "Spambox", "Unsure")
LISTS = ("provider_junked", "close_calls", "set_aside", "rescued", "junked", "filed")
NASTY = (
    '<img src=x><a href="https://x.example">"&amp;\r\nBcc: a@b.example\x1b\u202e\ud800'
    " =?utf-8?q?=0A?= 555-010-0199"
)


def item(subject="Offer", probability=0.9, **fields):
    usual = Item(
        "a@shop.example", "The Shop", subject, NOON, "Spambox", "odd links", probability, 7
    )
    return replace(usual, **fields)


def full(make=item, each=1, **fields):
    return replace(EMPTY, **{name: [make(name)] * each for name in LISTS}, **fields)


def shown_html(digest):
    return LexborHTMLParser(as_html(digest)).body.text(separator=" ")


def parsed(digest, message_id="<1@imapsort.invalid>"):
    return email.message_from_bytes(as_message(digest, message_id), policy=email.policy.default)


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


both_parts = pytest.mark.parametrize("shown", [as_text, shown_html])


def test_only_mail_or_trouble_is_worth_telling():
    assert replace(EMPTY, arrived=9, corrections=2).is_empty
    assert "Nothing to report" in as_text(EMPTY)
    assert not replace(EMPTY, troubles=["It stopped."]).is_empty
    assert not any(replace(EMPTY, **{name: [item()]}).is_empty for name in LISTS)


@both_parts
def test_likely_mistakes_come_first_then_the_rest_the_counts_and_trouble(shown):
    text = shown(full(arrived=1234, corrections=5, troubles=["The self-check failed."]))

    assert in_order(text, "3 messages to check", "needs your attention", "provider_junked")
    assert in_order(text, *LISTS[:4], "1,234", "corrected", "The self-check failed.")
    assert in_order(text, "rescued", "Filed", "1,234")


@both_parts
@pytest.mark.parametrize("name", LISTS)
def test_each_message_has_its_sender_its_reason_and_a_drag_that_corrects_it(shown, name):
    text = shown(replace(EMPTY, **{name: [item()]})).lower()

    assert all(words in text for words in ("offer", "a@shop·example", "odd links", "spambox"))
    assert in_order(text, "drag", "offer")


@both_parts
def test_the_least_certain_are_kept_when_a_list_is_cut(shown):
    sure = [item("Sure", 0.999)] * 1500
    digest = replace(
        EMPTY,
        close_calls=[item("Blocked", None), *sure, item("Doubtful", 0.62)],
        junked=[item("Plain")] * (MAX_JUNKED + 3),
        troubles=[f"Fault {number}." for number in range(MAX_TROUBLES + 2)] * 2,
    )

    text = shown(digest)

    assert in_order(text, "Doubtful", "62% spam", "Sure", "99.9% spam")
    assert (text.count("Sure"), text.count("Plain")) == (MAX_TO_CHECK - 1, MAX_JUNKED)
    assert re.findall(r"and ([\d,]+) more", text) == [f"{1502 - MAX_TO_CHECK:,}", "3", "2"]


@both_parts
def test_shadow_claims_no_move(shown):
    digest = full(lambda _: item(), shadow=True)

    text = shown(digest)

    assert text.count("Would have") == len(LISTS) - 1
    assert not re.search("Junked|Set aside|Filed|Brought", text)
    assert "2 would have been junked" in parsed(digest)["Subject"]
    assert "would" not in shown(full()).lower()


@both_parts
def test_impostors_come_first_and_those_in_the_inbox_before_the_rest(shown):
    def impostor(subject, folder):
        reason = "poses as Ann Lee, who writes from ann@firm.example"
        return item(subject, None, folder=folder, reason=reason, is_impostor=True)

    digest = replace(
        EMPTY,
        provider_junked=[item("Minutes", None)],
        junked=[impostor("New bank", "Spambox")],
        waiting=[impostor("Gift cards", "Unsure")],
        warned=[impostor("Are you there", "")],
    )

    text = shown(digest)

    assert in_order(text, "Are you there", "ann@firm·example", "Gift cards", "New bank", "Minutes")
    assert (text.count("New bank"), text.count("Gift cards")) == (1, 1)
    assert "3 possible impostors, 4 to check, 1 junked" in parsed(digest)["Subject"]


@both_parts
def test_the_section_with_the_likeliest_mistake_comes_first(shown):
    digest = replace(
        EMPTY,
        close_calls=[item("Pills", 0.99)],
        set_aside=[item("Pitch", 0.8)],
        waiting=[item("Letter", 0.66)],
    )

    assert in_order(shown(digest), "3 messages to check", "Letter", "Pitch", "Pills")


@both_parts
def test_mailings_are_summed_up_by_sender_and_new_senders_come_first(shown):
    usual = [Publisher(f"{n}@shop.example", f"Shop {n}", n, is_new=False) for n in range(10, 19)]
    new = Publisher("hi@club.example", "The Club", 1, is_new=True)

    text = shown(replace(EMPTY, mailings_folder="Bulk", mailings=[*usual, new]))

    assert in_order(text, "Moved to Bulk", "The Club", "Shop 18", "Shop 17")
    assert text.count("Shop") == MAX_PUBLISHERS - 1
    assert "and 21 from 2 other senders" in text


def hostile():
    def make(_):
        return Item(NASTY, NASTY, NASTY, 1e30, NASTY, NASTY, 0.5, None)

    texts = dict.fromkeys(("account", "address", "junk_folder", "unsure_folder"), NASTY)
    others = {name: [make(name)] for name in ("waiting", "repeated")}
    others["warned"] = [replace(make(""), is_impostor=True)]
    others["mailings"] = [Publisher(NASTY, NASTY, 1, is_new=True)]
    return full(make, troubles=[NASTY], mailings_folder=NASTY, recipient=NASTY, **texts, **others)


@both_parts
def test_text_from_mail_stays_text_and_is_no_link(shown):
    text = shown(hostile())

    assert "<img src=x>" in text
    assert not LINK.search(text)
    assert all(line.isprintable() for line in text.replace("\u2002", " ").split("\n"))
    assert not re.search("(?m)^ *Bcc", text)


def test_the_html_can_neither_fetch_nor_link():
    tree = LexborHTMLParser(as_html(hostile()))
    nodes = tree.css("*")

    tags = set("html head meta title style body div h1 h2 span".split())
    attributes = set("lang charset name content class style dir".split())
    assert {node.tag for node in nodes} <= tags
    assert {name for node in nodes for name in node.attributes} <= attributes
    assert not re.search(r"url\(|@import|//", as_html(full()))


def test_a_long_address_keeps_the_end_of_its_domain():
    sender = f"service@bank.example.{'x' * 80}.elsewhere.example"

    assert "elsewhere·example" in as_text(replace(EMPTY, junked=[item(sender=sender)]))


def test_the_message():
    digest, message_id = full(account="Büro"), f"<{'a' * 80}@imapsort.invalid>"

    raw, message = as_message(digest, message_id), parsed(digest, message_id)

    assert message["Subject"] == "Digest for Büro: 3 to check, 2 junked, 1 filed, 1 brought back"
    (sender,) = message["From"].addresses
    assert (sender.display_name, sender.domain.rpartition(".")[2]) == ("imapsort", "invalid")
    assert (message["To"], message["Auto-Submitted"]) == ("you@home.example", "auto-generated")
    assert message["Date"].datetime.timestamp() == NOON
    assert f"\r\nMessage-ID: {message_id}\r\n".encode() in raw
    assert message.get_content_type() == "multipart/alternative"
    assert [
        (part.get_content_type(), part.get_content().replace("\r\n", "\n"))
        for part in message.iter_parts()
    ] == [("text/plain", as_text(digest)), ("text/html", as_html(digest))]
    assert as_message(digest, message_id.strip("<>")) == raw


def test_no_text_can_add_a_header_or_break_the_message():
    raw, message = as_message(hostile(), "1@imapsort.invalid"), parsed(hostile())

    assert set(message) == set(parsed(EMPTY)) - {"To"}
    assert not any(part.defects for part in message.walk())
    assert re.fullmatch(rb"(?:[\t -~]{0,998}\r\n)+", raw)
    with pytest.raises(ValueError, match="Message-ID"):
        as_message(EMPTY, "<1@a>\r\nBcc: b")


def test_a_full_digest_is_too_small_for_gmail_to_clip():
    long = "long " * 500
    digest = full(lambda _: Item(long, long, long, NOON, long, long, 0.5, 1), each=500)
    digest = replace(
        digest,
        waiting=digest.junked,
        repeated=digest.junked,
        warned=[replace(each, is_impostor=True) for each in digest.junked],
        mailings=[Publisher(long, long, 1, is_new=True)] * 500,
    )

    assert len(as_html(digest).encode()) < 100_000


def test_a_server_keeps_it_as_it_is(mailbox):
    raw = mailbox.deliver(as_message(hostile(), "<1@imapsort.invalid>"))

    uid = mailbox.select(raw)

    assert mailbox.client.fetch([uid], ["BODY.PEEK[]"])[uid][b"BODY[]"] == raw
