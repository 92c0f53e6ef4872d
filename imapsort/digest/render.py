"""A digest as plain text, as HTML, and as a message with both. The same digest, the same bytes."""

import re
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate

from imapsort.digest.content import Digest
from imapsort.digest.outline import outline
from imapsort.digest.page import page
from imapsort.digest.sections import MessageLine, PublisherLine, Section

# Under a name that can never exist (RFC 2606), so that a reply reaches no one.
SENDER = "imapsort <digest@imapsort.invalid>"

_PLAIN_ADDRESS = re.compile(r"[\w+'-]{1,64}(?:\.[\w+'-]{1,64}){0,8}@[\w.-]{1,253}", re.ASCII)
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]{1,900})>?")
# Quoted-printable text cannot hold "=_".
_BOUNDARY = "=_imapsort"


def as_text(digest: Digest) -> str:
    """Not wrapped, since a phone is narrower than any width that would suit a terminal."""
    words = outline(digest)
    paragraphs = [
        f"{words.headline}\n{words.period}",
        *words.notices,
        *map(_section, words.sections),
        ", ".join(f"{number} {what}" for number, what in words.counts) + ".",
    ]
    if words.troubles:
        listed = (f"* {trouble}" for trouble in words.troubles)
        paragraphs.append("\n".join(["== Needs your attention ==", *listed]))
    return "\n\n".join([*paragraphs, words.legend]).strip() + "\n"


def as_html(digest: Digest) -> str:
    return page(outline(digest))


def as_message(digest: Digest, message_id: str) -> bytes:
    """Seven-bit, with CRLF. `message_id` may come with or without its angle brackets."""
    to = digest.recipient or digest.address
    message = headers(to, outline(digest).subject, digest.until, message_id)
    message.set_content(as_text(digest), cte="quoted-printable")
    message.add_alternative(as_html(digest), subtype="html", cte="quoted-printable")
    message.set_boundary(_BOUNDARY)
    return message.as_bytes()


def headers(to: str, subject: str, date: float, message_id: str) -> EmailMessage:
    """A message from imapsort that has no content yet."""
    identity = _MESSAGE_ID.fullmatch(message_id)
    if not identity:
        raise ValueError("not a Message-ID")
    message = EmailMessage(SMTP.clone(refold_source="none"))
    message["From"] = SENDER
    # Raw, or the library would encode a long one. A login need not be an address at all.
    if _PLAIN_ADDRESS.fullmatch(to):
        message.set_raw("To", to)
    message.set_raw("Message-ID", f"<{identity[1]}>")
    # The library would decode an encoded word in the account's name.
    message["Subject"] = subject.replace("=?", "= ?")
    message["Date"] = formatdate(date, localtime=True)
    message["Auto-Submitted"] = "auto-generated"  # no vacation replies (RFC 3834)
    return message


def _section(section: Section) -> str:
    heading = f"== {section.title} ({section.total:,}) ==\n{section.advice}"
    rows = [_row(each) for each in section.rows if isinstance(each, MessageLine)]
    tallies = "\n".join(_tally(each) for each in section.rows if isinstance(each, PublisherLine))
    return "\n\n".join(filter(None, [heading, *rows, tallies, section.more]))


def _tally(tally: PublisherLine) -> str:
    return f"* {tally.count} from {_sender(tally)}{', a new sender' * tally.is_new}"


def _sender(row: MessageLine | PublisherLine) -> str:
    return f"{row.name} ({row.address})" if row.name else row.address


def _row(row: MessageLine) -> str:
    """Text from mail never starts a line, where it could pass for a heading or for advice."""
    details = [row.when, row.why, "" if row.id is None else f"ID {row.id}"]
    return f"* {row.subject}\n  From {_sender(row)}\n  {'; '.join(filter(None, details))}"
