"""Excerpts of format 1: reading them, and taking out what should not have been kept."""

import json
import re
import zlib

from imapsort.mail.links import header_without_queries, stem, without_queries
from imapsort.mail.message import Authenticity, Message

# These are compared between messages, and may hold any character.
_IDENTIFIERS = ("message-id", "in-reply-to", "references")
_CARD_OR_CALENDAR = r"(?is)BEGIN:(VCALENDAR|VCARD)\b.*?(?:END:\1|\Z)"
_TEXT_FILE = (
    r"(?i)file .*\.(?:txt|text|log|csv|tsv|html?|md|xml|json|ya?ml|ini|conf|cfg|pem|key|sql|sh|py"
    r"|diff|patch|eml)"
)


def from_format_1(excerpt: bytes) -> Message:
    """It has no preset dictionary, and does not tell images from other links."""
    headers, text, links, traits, sender, authenticity = json.loads(zlib.decompress(excerpt))
    return Message(
        tuple(map(tuple, headers)),
        text,
        tuple(links),
        tuple(traits),
        sender,
        Authenticity(authenticity),
    )


def scrubbed(message: Message) -> Message:
    """A message from an excerpt of format version 1, less queries and text attachments.

    That version ran a message's text and its text attachments together, with no mark between.
    So the text of a message that had one goes whole, and so do the links that were found in it.
    """
    text = re.sub(_CARD_OR_CALENDAR, "", message.text)
    links = message.links
    if _had_text_attachment(message.traits):
        text, links = "", ()
    elif text != message.text:
        links = tuple(link for link in links if link not in message.text or link in text)
    return message._replace(
        headers=tuple(
            (name, value if name in _IDENTIFIERS else header_without_queries(name, value))
            for name, value in message.headers
        ),
        text=" ".join(without_queries(text).split()),
        links=tuple(filter(None, dict.fromkeys(map(stem, links)))),
    )


def _had_text_attachment(traits: tuple[str, ...]) -> bool:
    """A file's name follows its type, unless that type is among those listed before."""
    listed: list[str] = []
    for before, trait in zip(("", *traits), traits, strict=False):
        if trait.startswith("part ") and not trait.startswith("part multipart/"):
            listed.append(trait)
        elif trait.startswith("file ") and not trait.lower().endswith((".ics", ".vcf")):
            possible = [before] if before in listed else listed
            was_read = [each.startswith(("part text/", "part message/")) for each in possible]
            if any(was_read) and (all(was_read) or re.fullmatch(_TEXT_FILE, trait)):
                return True
    return False
