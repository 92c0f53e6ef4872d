"""HTML cut into text and tags, for the key (HTML Standard, 13.2.5). Part of the state format."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5  # which the standard has frozen
from typing import NamedTuple

_SPACE = "\t\n\f "
_ATTRIBUTE = re.compile(
    rf"""([^{_SPACE}/>][^{_SPACE}/>=]*+)"""
    rf"""(?:[{_SPACE}]*+=[{_SPACE}]*+(?:"([^"]*+)"?|'([^']*+)'?|([^{_SPACE}>]*+)))?"""
)
_MARKUP = re.compile(
    rf"<(?P<end>/?)(?P<name>[a-zA-Z][^{_SPACE}/>]*+)"
    rf"(?P<attributes>(?:[{_SPACE}/]*+{re.sub(r'[(](?![?])', '(?:', _ATTRIBUTE.pattern)})*+)"
    rf"(?P<close>[{_SPACE}/]*+>?)"
    r"|<!--(?:-?>|.*?(?:--!?>|\Z))|<(?:[!?]|/(?!\Z))[^>]*+>?",
    re.DOTALL,
)
_REFERENCE = re.compile(r"&(?:#([0-9]++);?|#[xX]([0-9a-fA-F]++);?|([a-zA-Z0-9]{1,32};?))")
_RAW_TEXT = frozenset("script style xmp iframe noembed noframes plaintext".split())
_TEXT_WITH_REFERENCES = ("title", "textarea")


class Tag(NamedTuple):
    name: str
    is_end: bool = False
    hides: bool = False
    closes_itself: bool = False


def tokens(html: str, in_svg: Callable[[], bool]) -> Iterator[str | Tag]:
    """`in_svg` tells whether the latest tag left an SVG or MathML element open."""
    html, at = html.replace("\r\n", "\n").replace("\r", "\n"), 0
    while found := _MARKUP.search(html, at):
        if found.start() > at:
            yield _unescape(html[at : found.start()]).replace("\0", "")
        at = found.end()
        if found[0].startswith("<![CDATA[") and in_svg():
            end = re.compile(r"\]\]>|\Z").search(html, found.start())
            assert end
            yield html[found.start() + len("<![CDATA[") : end.start()]
            at = end.end()
        if not found["name"] or not found["close"].endswith(">"):
            continue
        name, was_in_svg = found["name"].lower(), in_svg()
        yield Tag(name, bool(found["end"]), _hides(found["attributes"]), "/>" in found["close"])
        if found["end"] or was_in_svg:
            continue
        if name in ("pre", "listing", "textarea") and html.startswith("\n", at):
            at += 1
        if name in _RAW_TEXT or name in _TEXT_WITH_REFERENCES:
            end = re.compile(rf"(?ai)</{name}[{_SPACE}/>]").search(html, at)
            stop = end.start() if end and name != "plaintext" else len(html)
            text, at = html[at:stop].replace("\0", "\ufffd"), stop
            yield text if name in _RAW_TEXT else _unescape(text)
    yield _unescape(html[at:]).replace("\0", "")


def _hides(attributes: str) -> bool:
    lower = attributes.lower()
    if "hidden" not in lower and "none" not in lower and "&#" not in lower:
        return False
    first = {name: "".join(value) for name, *value in reversed(_ATTRIBUTE.findall(lower))}
    style = _unescape(first.get("style", "")).lower()
    return "hidden" in first or "display:none" in style or "display: none" in style


def _unescape(text: str) -> str:
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(reference: re.Match[str]) -> str:
    decimal, hexadecimal, name = reference.groups()
    if name:
        length = next((n for n in range(len(name), 1, -1) if name[:n] in html5), 0)
        return html5[name[:length]] + name[length:] if length else reference[0]
    code = int((decimal or hexadecimal).lstrip("0")[:8] or "0", 10 if decimal else 16)
    if 0x80 <= code < 0xA0:
        return bytes([code]).decode("cp1252", "ignore") or chr(code)
    return chr(code) if 0 < code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
