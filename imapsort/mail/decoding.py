"""Bytes and header values to text."""

import re
from email.errors import HeaderParseError
from email.header import decode_header

from w3lib.encoding import html_to_unicode

# Ends a block of HTML. It counts as white space, so text on one line has no trace of it.
PARAGRAPH_END = "\x1e"

# Characters that show as nothing: they break up words, and pad the previews of newsletters.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u2800\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e01ef]"
)
# A quoted word right before an @ is part of an address.
_QUOTED_OR_COMMENT = re.compile(r'"([\w.+=\'-]++)"(?=@)|"(?:\\.|[^"\\])*+"|\([^()]*+\)')
_IN_ANGLES = re.compile(r"<([^<>]*+)>")
_ADDRESS = re.compile(r"(?<![^\s<>:;])[^\s<>@:;]++@[^\s<>@:;]+")


def decode(data: bytes, charset: str) -> str:
    """Decode as a browser would, and never fail."""
    return html_to_unicode(f"charset={charset}", data)[1]


def header_text(value: str) -> str:
    """A raw header value, unfolded, with its encoded words decoded (RFC 2047)."""
    if value.isascii() and "=?" not in value:
        return " ".join(value.split())
    raw = b" ".join(value.encode(errors="surrogateescape").split())
    try:
        chunks = decode_header(raw.decode("latin-1"))
    except HeaderParseError:
        chunks = [(raw, None)]
    return visible("".join(_chunk_text(chunk, charset or "") for chunk, charset in chunks))


def _chunk_text(chunk: bytes | str, charset: str) -> str:
    data = chunk.encode("latin-1") if isinstance(chunk, str) else chunk
    # Each ISO-2022-JP word ends with a shift back, and two shifts in a row are an error.
    data = data.replace(b"\x1b(B\x1b", b"\x1b")
    return decode(data, charset.partition("*")[0])  # a language may follow (RFC 2231, 5)


def visible(text: str) -> str:
    """Text on one line, less its invisible characters."""
    line = " ".join(text.split())
    if line.isascii():
        return line
    line, removed = _INVISIBLE.subn("", line)
    return " ".join(line.split()) if removed else line


def visible_start(text: str, chars: int) -> str:
    """The start of `visible(text)`, without the cost of the rest where that can be spared."""
    start = visible(text[: 2 * chars])
    return (start if len(start) >= chars or len(text) <= 2 * chars else visible(text))[:chars]


def in_paragraphs(text: str) -> str:
    """`visible(text)`, with a line end in place of the space between two paragraphs."""
    paragraphs = re.split(rf"{PARAGRAPH_END}|\n[ \r]*+\n", text)
    return "\n".join(filter(None, map(visible, paragraphs)))


def addresses(value: str) -> list[str]:
    """The lower-cased addresses in a raw header value, never one from a display name.

    `email.utils.getaddresses` is slower, and its results vary with the Python version.
    """
    text = value if value.isascii() else decode(value.encode(errors="surrogateescape"), "utf-8")
    if '"' in text or "(" in text:
        text = _QUOTED_OR_COMMENT.sub(lambda found: found[1] or " ", text)
    found = []
    for mailbox in text.lower().split(","):
        in_angles = _IN_ANGLES.findall(mailbox)
        if match := _ADDRESS.search(in_angles[-1] if in_angles else mailbox):
            found.append(match[0])
    return found
