"""A message as the rest of imapsort sees it. `reader.read` makes one from bytes."""

import enum
import json
import re
import zlib
from typing import NamedTuple

# Only the start of a message is downloaded and read.
MAX_MESSAGE_BYTES = 128 * 1024

# Proton Bridge adds an id that ends so to the References of every message.
BRIDGE_ID = "@protonmail.internalid"

# What many excerpts share, as zlib's preset dictionary. Changing a byte changes the state format.
_USUAL = (
    b" Unsubscribe from this mailing list. View this email in your browser. Privacy Policy. All "
    b"rights reserved. If you have any questions, please contact us. You are receiving this "
    b"message because you Thanks for the information about your account that would have been "
    b"there, which will not be with them wrote: > > "
    b'[[["organization",""],["errors-to",""],["x-priority",""],["importance",""],'
    b'["auto-submitted","auto-"],["content-language","en-US"],["user-agent",""],["x-mailer",""],'
    b'["sender",""],["cc",""],["precedence","bulk"],["list-unsubscribe","<mailto:"],'
    b'["list-post","<mailto:"],["list-id",""],["reply-to",""],["in-reply-to","<"],'
    b'["references","<"],["content-transfer-encoding","quoted-printable"],'
    b'["content-type","text/plain; charset=utf-8"],["content-type","text/html; charset=UTF-8"],'
    b'["content-type","multipart/alternative; boundary=\\""],["mime-version","1.0"],'
    b'["return-path","<"],["received","from "],["message-id","<"],["to",""],["from",""],'
    b'["subject","Re: "]],"",["https://www.",".com/"],["part multipart/alternative",'
    b'"part text/plain","charset utf-8","part text/html","signed by "],"unknown","authentic",0]'
)


class Authenticity(enum.StrEnum):
    """What the receiving server says about the From address."""

    AUTHENTIC = "authentic"
    FORGED = "forged"
    UNKNOWN = "unknown"


class Message(NamedTuple):
    """Everything that a classifier may look at. All of it is capped in size."""

    headers: tuple[tuple[str, str], ...] = ()
    text: str = ""
    links: tuple[str, ...] = ()  # the anchors, then the images
    traits: tuple[str, ...] = ()  # of its build: part types, attachment names, disguises
    sender: str = ""
    authenticity: Authenticity = Authenticity.UNKNOWN
    image_count: int = 0  # among the links

    def header(self, name: str) -> str:
        """The first value of a header that is kept, or ""."""
        name = name.lower()
        for kept, value in self.headers:
            if kept == name:
                return value
        return ""

    @property
    def subject(self) -> str:
        return self.header("subject")

    @property
    def display_name(self) -> str:
        """The name that a mail program shows for the sender, or "" if From is a bare address."""
        value = self.header("from")
        name, in_angles, _ = value.rpartition("<")
        if not in_angles:
            name = value.partition("(")[2].rpartition(")")[0] if "@" in value else value
        return name.replace('\\"', '"').strip("\"' ")

    @property
    def list_id(self) -> str:
        """The mailing list's identifier (RFC 2919) without its description, or ""."""
        return self.header("list-id").rpartition("<")[2].partition(">")[0].strip().lower()

    @property
    def message_id(self) -> str:
        """In lower case and without angle brackets, like `references`; "" if there is none."""
        return next(iter(message_ids(self.header("message-id"))), "")

    @property
    def references(self) -> tuple[str, ...]:
        """The messages that this one follows, from the start of the thread to its parent."""
        own = self.header("message-id")
        ids = (earlier_ids(self.header(name), own) for name in ("references", "in-reply-to"))
        return tuple(dict.fromkeys(each for found in ids for each in found))

    @property
    def anchors(self) -> tuple[str, ...]:
        """The links that a person can follow."""
        return self.links[: len(self.links) - self.image_count]

    @property
    def images(self) -> tuple[str, ...]:
        return self.links[len(self.links) - self.image_count :]

    def to_excerpt(self) -> bytes:
        """What the state file keeps. Its layout is part of the state format."""
        as_json = json.dumps(self, ensure_ascii=False, separators=(",", ":"))
        packer = zlib.compressobj(zdict=_USUAL)
        return packer.compress(as_json.encode(errors="replace")) + packer.flush()

    @classmethod
    def from_excerpt(cls, excerpt: bytes) -> "Message":
        fields = json.loads(zlib.decompressobj(zdict=_USUAL).decompress(excerpt))
        headers, text, links, traits, sender, authenticity, image_count = fields
        return cls(
            tuple(map(tuple, headers)),
            text,
            tuple(links),
            tuple(traits),
            sender,
            Authenticity(authenticity),
            image_count,
        )


def earlier_ids(value: str, own_id: str) -> list[str]:
    """The ids of other messages in a header. `own_id` is the message's Message-ID header."""
    if not value:
        return []
    own = message_ids(own_id)
    return [each for each in message_ids(value) if each not in own and not each.endswith(BRIDGE_ID)]


def message_ids(value: str) -> list[str]:
    """The ids in a header, in lower case. Some programs fold them or leave the brackets out."""
    if "<" not in value:
        words = value.lower().split()
        return words if len(words) == 1 else [word for word in words if "@" in word]
    return re.findall(r"<([^<>]+)>", "".join(value.lower().split()))
