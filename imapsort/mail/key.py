"""A message's key: the same for every copy, however a client re-folds or re-encodes it.

Keys are stored, so every step here is part of the state format and is never improved. That is
why this module has its own ways to read a header, and shares only `mime` with the reader.
"""

import hashlib
import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_tz

from imapsort.mail.key_charsets import decode
from imapsort.mail.key_text import body_text, one_line
from imapsort.mail.mime import Part

_FIELD_CHARS = 300
_QUOTED_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|\([^()]*\)')
_IN_ANGLES = re.compile(r"<([^<>]*)>")
_ADDRESS = re.compile(r"(?<![^\s<>:;])[^\s<>@:;]+@[^\s<>@:;]+")
_FILTER_TAG = re.compile(
    r"^(?:\s*[*\[{(+]+\s*(?:(?:possible|probable|suspected)\s)?(?:spam|junk|bulk)\b"
    r"[^*\]})+]{0,20}[*\]})+]+:?)+\s*",
    re.IGNORECASE,
)


def key_of(message: Part) -> bytes:
    header = message.header
    received = header.get("received", "")
    fields = [
        received,
        header.get("message-id", "").strip().strip("<>"),
        str(parsedate_tz(header.get("date", "")[:100])),
        next(iter(_addresses(header.get("from", ""))), "")[:_FIELD_CHARS],
        ",".join(_addresses(header.get("to", ""))),
        _FILTER_TAG.sub("", _header_text(header.get("subject", "")))[:_FIELD_CHARS],
        # The receiving server's line makes a key that no sender can reuse.
        "" if received else body_text(message, _header_text),
    ]
    squeezed = "\n".join("".join(field.split()) for field in fields)
    return hashlib.blake2b(squeezed.encode(errors="replace"), digest_size=16).digest()


def _header_text(value: str) -> str:
    if value.isascii() and "=?" not in value:
        return " ".join(value.split())
    raw = b" ".join(value.encode(errors="surrogateescape").split())
    try:
        chunks = decode_header(raw.decode("latin-1"))
    except HeaderParseError:
        chunks = [(raw, None)]
    return one_line(
        "".join(
            decode(chunk.encode("latin-1") if isinstance(chunk, str) else chunk, charset or "")
            for chunk, charset in chunks
        )
    )


def _addresses(value: str) -> list[str]:
    text = value.encode(errors="surrogateescape").decode(errors="replace")
    found = []
    for mailbox in _QUOTED_OR_COMMENT.sub(" ", text).lower().split(","):
        in_angles = _IN_ANGLES.findall(mailbox)
        if match := _ADDRESS.search(in_angles[-1] if in_angles else mailbox):
            found.append(match[0])
    return found
