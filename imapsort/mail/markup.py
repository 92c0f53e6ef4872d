"""HTML to the text that a person sees, and the links behind it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from imapsort.mail.css import UNKNOWN, Declaration, declarations
from imapsort.mail.decoding import PARAGRAPH_END
from imapsort.mail.look import Look, look_of
from imapsort.mail.sheets import Sheets

# Building the tree takes time quadratic in its depth.
MAX_TAGS = 6000
# The HTML standard has a parser copy unclosed formatting tags into every later paragraph, which
# can make millions of nodes. So they are renamed to tags without the rule, unless the page is the
# first of its message and within both of these limits.
MAX_TAGS_TO_COPY, MAX_TAGS_TIMES_CHARS = 600, 12_000_000
PIECES_OF_A_LABEL = 30

_FORMATTING = r"(?=(?i:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])"
_BLOCKS = frozenset(
    """address article aside blockquote button caption center dd details div dl dt figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary
    table td th tr ul""".split()
)
_CODE = frozenset(["script", "style", "-comment", "meta", "link", "xml"])
_NEVER_SHOWN = frozenset("title iframe noembed noframes datalist desc metadata rp".split())
_TAKE_A_BACKGROUND = frozenset(["body", "table", "tr", "td", "th"])
_STYLING_ATTRIBUTES = frozenset("hidden href bgcolor background text color size".split())
_ANCHORS = ("a", "x-a")
_LINK_COLOUR = (Declaration("color", UNKNOWN),)
_NOT_DISPLAYED = (Declaration("display", True),)


class Page(NamedTuple):
    shown: list[str]
    hidden: list[str]
    anchors: list[tuple[str, str]]  # target and label
    images: list[str]


def read_html(html: str, *, is_first: bool) -> Page:
    html, rest = _within_limits(html, is_first)
    tree = LexborHTMLParser(html)
    page = Page(shown=[], hidden=[], anchors=[], images=[])
    if tree.root:
        sheets = Sheets((sheet.attrs.sget("media"), sheet.text()) for sheet in tree.tags("style"))
        _walk(tree.root, sheets, page)
    page.shown.append(rest)
    return page


def _within_limits(html: str, is_first: bool) -> tuple[str, str]:
    """What can be parsed, and the bare text of the rest: padding with tags hides nothing."""
    tags, rest = html.count("<"), ""
    if tags > MAX_TAGS:
        *pieces, rest = html.split("<", MAX_TAGS)
        html, rest = "<".join(pieces), re.sub(r"<[^<>]*>?", " ", "<" + rest)
    if not is_first or tags > MAX_TAGS_TO_COPY or tags * len(html) > MAX_TAGS_TIMES_CHARS:
        html = re.sub(f"</{_FORMATTING}", "</x-", re.sub(f"<{_FORMATTING}", "<x-", html))
    return html, rest


def _walk(root: LexborNode, sheets: Sheets, page: Page) -> None:
    """In one loop and without recursion, as this is the hottest code of a pass."""
    shown, hidden, has_sheets = page.shown, page.hidden, bool(sheets)
    children: Iterator[LexborNode] = iter([root])
    look, texts = Look(), shown
    # For each open element: its later siblings, its parent's look, and how to close it.
    stack: list[tuple[Iterator[LexborNode], Look, bool, tuple[str, int, int] | None]] = []
    while True:
        for node in children:
            tag = node.tag or ""
            if tag == "-text":
                texts.append(node.text_content or "")
                continue
            if tag in _CODE:
                continue
            if tag == "br":
                texts.append(PARAGRAPH_END)
                continue
            attributes = node.attributes
            is_styled = not _STYLING_ATTRIBUTES.isdisjoint(attributes) or tag == "dialog"
            declared = _by_attributes(tag, attributes) if is_styled else ()
            if has_sheets:
                declared += sheets.for_element(
                    tag, attributes.get("class") or "", attributes.get("id") or ""
                )
            style = attributes.get("style") or ""
            inner = look_of(look, declared, style) if style or declared else look
            if inner is None or tag in _NEVER_SHOWN:
                node.strip_tags(["style", "script"])
                hidden.append(node.text())
                continue
            anchor = None
            if is_block := tag in _BLOCKS:
                shown.append(PARAGRAPH_END)
            elif tag == "img":
                page.images.append(attributes.get("src") or "")
                continue
            elif tag in _ANCHORS:
                anchor = (attributes.get("href") or "", len(shown), len(page.images))
            elif tag == "area":
                page.anchors.append((attributes.get("href") or "", ""))
            stack.append((children, look, is_block, anchor))
            children, look = node.iter(include_text=True), inner
            break
        else:
            if not stack:
                return
            children, look, is_block, anchor = stack.pop()
            if is_block:
                shown.append(PARAGRAPH_END)
            elif anchor:
                _close_anchor(page, *anchor)
        texts = shown if look.legible else hidden


def _by_attributes(tag: str, attributes: dict[str, str | None]) -> tuple[Declaration, ...]:
    """The style that HTML itself gives an element, which any CSS overrides."""
    if "hidden" in attributes or (tag == "dialog" and "open" not in attributes):
        return _NOT_DISPLAYED
    if tag in _ANCHORS:
        return _LINK_COLOUR if "href" in attributes else ()
    style = ""
    if tag in _TAKE_A_BACKGROUND:
        style = f"background:{attributes.get('bgcolor') or ''}"
        if attributes.get("background"):
            style += ";background:url()"
        if tag == "body":
            style += f";color:{attributes.get('text') or ''}"
    elif tag in ("font", "x-font"):
        style = f"color:{attributes.get('color') or ''}"
        if "size" in attributes:
            style += ";font-size:medium"
    return tuple(declarations(style))


def _close_anchor(page: Page, target: str, first_piece: int, images_before: int) -> None:
    """A link with nothing to click on is padding."""
    pieces = page.shown[first_piece : first_piece + PIECES_OF_A_LABEL]
    label = "".join(pieces).strip()
    if label or len(page.images) > images_before or len(pieces) == PIECES_OF_A_LABEL:
        page.anchors.append((target, label))
