"""A message's body as a person sees it: its text, its links and the traits of its build."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from imapsort.mail import mime
from imapsort.mail.decoding import decode, header_text, visible_start
from imapsort.mail.mime import Part

# Enough to fill the text that is kept, after long links have lost their queries.
ENOUGH_CHARS = 12_000

_MESSAGE_TYPES = ("message/rfc822", "message/global", "message/news")
# Made for programs. Mail clients show another alternative, or offer these as files.
_NOT_PROSE = frozenset(
    f"text/{subtype}"
    for subtype in """calendar x-vcalendar vcard x-vcard directory x-amp-html watch-html
    rfc822-headers css csv javascript xml rtf""".split()
)
_SIMPLE_NAME = re.compile(r'name(?:\*\d*\*?)?\s*=\s*(?:"([^"]*)|([^;\s]+))', re.IGNORECASE)


class Node(NamedTuple):
    part: Part
    content_type: str
    file_name: str
    children: list["Node"]

    @property
    def is_message(self) -> bool:
        return (
            self.content_type in _MESSAGE_TYPES
            or self.file_name.lower().endswith(".eml")
            or "x-spam-type=original" in self.part.description  # SpamAssassin's report_safe 2
        )

    @property
    def is_attachment(self) -> bool:
        disposition = self.part.header.get("content-disposition", "")
        return disposition.lstrip().lower().startswith("attachment")


class Content:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.hidden: list[str] = []
        self.anchors: list[tuple[str, str]] = []  # target and label
        self.images: list[str] = []
        self.opening = ""  # the start of the first text, before it was put on one line
        self.chars = 0
        self.pages = 0  # of HTML, that have been read


def tree_of(part: Part) -> Node:
    """A message's own parts. A message inside it is one leaf."""
    content_type = part.content_type
    children = []
    if content_type.startswith("multipart/") and (boundary := _boundary(part)) is not None:
        inside = mime.split(part.body, boundary)[1]
        children = [tree_of(mime.inner_part(part, raw)) for raw in inside]
    return Node(part, content_type, "" if children else _file_name(part), children)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from walk(child)


def build_traits(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        yield f"part {header_text(node.content_type)}"
        if node.file_name:
            yield f"file {node.file_name}"
        if node.content_type.startswith("text/") and (charset := node.part.charset):
            yield f"charset {charset}"


def read_content(node: Node, into: Content) -> Content:
    if node.content_type == "multipart/alternative" and node.children:
        _read_alternative(node.children, into)
    elif node.children:
        for child in node.children:
            read_content(child, into)
    # A named part is a file, even if shown in line, unless it is all that there is to show.
    elif node.is_attachment or (node.file_name and into.texts) or into.chars >= ENOUGH_CHARS:
        pass
    elif node.content_type in _MESSAGE_TYPES:
        read_content(tree_of(mime.parse(node.part.payload(), node.part.depth + 1)[1]), into)
    # A multipart gets here only when its boundary is missing or wrong.
    elif (
        node.content_type.startswith(("text/", "multipart/"))
        and node.content_type not in _NOT_PROSE
    ):
        _read_text(node, into)
    return into


def _read_alternative(children: list[Node], into: Content) -> None:
    """Clients show the last that they can, and a harmless first one is an old disguise."""
    before = len(into.texts), len(into.images)
    for child in reversed(children):
        read_content(child, into)
        if (len(into.texts), len(into.images)) != before:
            return


def _read_text(node: Node, into: Content) -> None:
    text = decode(node.part.payload(), node.part.charset)
    if node.content_type == "text/html":
        from imapsort.mail.markup import read_html  # slow to import

        page = read_html(text, is_first=not into.pages)
        into.pages += 1
        into.anchors += page.anchors
        into.images += page.images
        into.hidden += page.hidden
        text = "".join(page.shown)
        # Nobody sends an empty page, so some style that is not understood here shows this one.
        if not page.images and not text.strip():
            text = " ".join(page.hidden)
    elif node.content_type == mime.NESTED_TOO_DEEPLY or node.content_type.startswith("multipart/"):
        text = mime.without_scaffolding(text)
    if line := visible_start(text, ENOUGH_CHARS):
        into.opening = into.opening or text[:ENOUGH_CHARS]
        into.texts.append(line)
        into.chars += len(line)


def _boundary(part: Part) -> str | None:
    unfolded = part.header["content-type"].replace("\r", "").replace("\n", "")
    try:
        return mime.boundary(unfolded)
    except (TypeError, ValueError):
        return None


def _file_name(part: Part) -> str:
    # Unlike the standard library, mail clients take a name that has no semicolon before it.
    found = _SIMPLE_NAME.search(part.description)
    if not found:
        return ""
    if "*" in found[0].partition("=")[0]:  # in pieces, or with a charset (RFC 2231)
        from imapsort.mail.parameters import Parameters

        try:
            name = Parameters(part.header).get_filename("")
        except (TypeError, ValueError):
            name = ""
        if name:
            return header_text(name.encode(errors="replace").decode())  # UTF-7 can give surrogates
    return header_text(found[1] or found[2] or "")
