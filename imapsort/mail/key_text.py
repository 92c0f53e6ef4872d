"""The text that stands in the key of a message with no Received line, such as a sent copy.

Like `key`, this is part of the state format. What a person sees is read by `content`.
"""

import re
from collections.abc import Callable

from imapsort.mail import mime
from imapsort.mail.key_charsets import decode
from imapsort.mail.mime import Part

_TEXT_BYTES = 5000

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e01ef]"
)
# Patterns that most runs never need are left for `re` to compile on first use.
_EMPTY_LINE = rb"(?:\A|(?<=\n)|(?<=\r)(?!\n))(?:\r\n?|\n)"

Tree = tuple[Part, list["Tree"]]


def body_text(message: Part, header_text: Callable[[str], str]) -> str:
    tree: Tree = (message, [])
    if message.content_type.startswith(("multipart/", "message/")):
        squeezed = " ".join(message.header["content-type"].split())
        try:
            tree = _tree(Part({"content-type": squeezed}, message.body), in_multipart=False)
        except (TypeError, ValueError):  # a boundary in broken RFC 2231 form
            tree = (message, [])
    text = one_line(" ".join(_texts(tree, header_text)))
    return text[:_TEXT_BYTES].encode()[:_TEXT_BYTES].decode(errors="ignore")


def one_line(text: str) -> str:
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def _tree(part: Part, in_multipart: bool) -> Tree:
    content_type, body = part.content_type, part.body
    inside: list[bytes] = []
    if content_type == "message/delivery-status":
        inside = re.split(_EMPTY_LINE, body)
    elif content_type.startswith("message/"):
        inside = [body]
    elif content_type.startswith("multipart/"):
        boundary = mime.boundary(part.header["content-type"])
        if boundary is not None:
            body, inside = mime.split(body, boundary)
        in_multipart = True
    elif in_multipart:  # the last line end belongs to the boundary
        body = body.removesuffix(b"\n").removesuffix(b"\r")
    children = [_tree(mime.inner_part(part, raw), in_multipart) for raw in inside]
    return Part(part.header, body, part.depth, part.default_type), children


def _texts(tree: Tree, header_text: Callable[[str], str]) -> list[str]:
    part, children = tree
    content_type = header_text(part.content_type)
    if children and content_type == "multipart/alternative":
        return next(filter(None, (_texts(child, header_text) for child in reversed(children))), [])
    if children:
        return [text for child in children for text in _texts(child, header_text)]
    if not content_type.startswith(("text/", "multipart/", "message/")):
        return []
    text = decode(part.payload(), part.charset)
    if content_type == "text/html":
        from imapsort.mail.key_html import html_text  # only mail that was never delivered needs it

        text = html_text(text)
    elif content_type == mime.NESTED_TOO_DEEPLY or content_type.startswith("multipart/"):
        text = mime.without_scaffolding(text)
    return [text] if text.strip() else []
