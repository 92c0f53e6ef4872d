"""The text of a page, for the key. Like `key`, this is part of the state format.

No library's parser is used, since a new version of it could change stored keys. This builds as
much of the tree (HTML Standard, 13.2.6) as decides the order of the text and what is hidden, in
linear time. Formatting tags other than `a` count as `span`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from imapsort.mail.key_tokens import Tag, tokens

_TAGS = 6000
_FORMATTING = "(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\\s/>])"
_BLOCK_TAG = (
    r"(?i)<(?=/?(?:blockquote|br|center|d[dt]|div|h[1-6r]|li|option|p|pre|t[dhr]|title)[\s/>])"
)
# A doctype under which a table ends a paragraph.
_MODERN = (
    r"(?is)\s*+(?:<\?[^>]*+>\s*+)?<!doctype\s*+html\s*+(?:>|system|public\s*+.-//w3c//dtd "
    r"(?:xhtml|html 4\.01?//|html 4\.01 \w+//en.\s*+[\"']))"
)

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | set(
    """address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption
    figure footer form header hgroup hr li listing main menu nav ol p plaintext pre search section
    summary ul xmp""".split()
)
_EMPTY = set(
    """area base basefont bgsound br col embed hr image img input keygen link meta param source
    track wbr""".split()
)
_IGNORED = {"html", "head", "body", "frame", "frameset"}
_RULE_OUT_FRAMES = set(
    """applet area body br button dd dt embed hr iframe image img input keygen li listing marquee
    object pre select table template textarea wbr xmp""".split()
)
_NOT_TEXT = {"script", "style", "template"}
_SECTIONS = {"tbody", "thead", "tfoot"}
_TABLE_FRAME = _SECTIONS | {"table", "tr", "colgroup"}  # holds no text of its own
_TABLE_PARTS = _SECTIONS | {"caption", "col", "colgroup", "tr", "td", "th"}
_CELLS = {"applet", "caption", "marquee", "object", "td", "template", "th"}
_SCOPES = _CELLS | {"table", "select"}
_SPECIAL = (_BLOCKS - {"dialog"}) | _SCOPES | _TABLE_PARTS | {"button", "noscript"}
_ENDS_SVG = _HEADINGS | set(
    """blockquote body br center dd div dl dt embed head hr img li listing menu meta ol p pre ruby
    span sub sup table ul var""".split()
)
# An element is found by its name, and by that of each of these groups that it is in.
_GROUPS = {
    "#heading": _HEADINGS,
    "#section": _SECTIONS,
    "#cell": _CELLS,
    "#scope": _SCOPES,
    "#special": _SPECIAL,
    "#holds items": _SPECIAL - {"address", "div", "p"},
    "#table": _TABLE_PARTS | {"table"},
}
_GROUPS_OF = {
    name: (name, *(group for group, names in _GROUPS.items() if name in names)) for name in _SPECIAL
}


def html_text(html: str) -> str:
    """Less what is hidden, unless that is all of it."""
    if html.count("<") > _TAGS:
        *pieces, rest = html.split("<", _TAGS)
        html = "<".join([*pieces, re.sub(r"<[^<>]*>?", " ", rest)])
    html = re.sub(f"(?i)</{_FORMATTING}", "</span", re.sub(f"(?i)<{_FORMATTING}", "<span", html))
    tree = _Tree(is_modern=bool(re.match(_MODERN, html)))
    found = tokens(re.sub(_BLOCK_TAG, "\n<", html), lambda: tree.current.is_svg)
    for token in _less_framed_text(found):
        tree.add(token)
    return "".join(_texts(tree.root, False)).strip() or "".join(_texts(tree.root, True)).strip()


def _less_framed_text(found: Iterator[str | Tag]) -> Iterator[str | Tag]:
    """In a page that begins with `frameset`, no text counts but that of `noframes`."""
    within, may_be_framed, is_framed = "", True, False
    for token in found:
        if isinstance(token, Tag):
            within = "" if token.is_end else token.name
            is_framed |= may_be_framed and within == "frameset"
            may_be_framed &= within not in _RULE_OUT_FRAMES
            if not is_framed:
                yield token
        elif not is_framed or within == "noframes" or token.isspace():
            may_be_framed &= within in ("title", "style", "script") or not token.strip()
            yield token


class _Element:
    def __init__(self, name: str, hides: bool = False, is_svg: bool = False) -> None:
        self.name, self.hides, self.is_svg = name, hides, is_svg
        self.children: list[_Element | str] = []
        self.before: list[_Element | str] = []  # of a table: what stood loose in it
        self.siblings = self.children  # the list that it is the last of
        self.anchor: _Element | None = None  # of a cell or the body: the `a` that is in force
        self.has_ended = False  # of a form, which is closed as soon as all within it is


def _texts(root: _Element, with_hidden: bool) -> Iterator[str]:
    pending: list[_Element | str] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
            continue
        if node.name not in _NOT_TEXT and (with_hidden or not node.hides):
            pending += reversed(node.children)
        pending += reversed(node.before)


class _Tree:
    def __init__(self, is_modern: bool) -> None:
        self.root = self.current = _Element("body")
        self._is_modern, self._in_form = is_modern, False
        self._open = [self.root]
        self._depths: dict[str, list[int]] = defaultdict(lambda: [0])  # of the open elements

    def add(self, token: str | Tag) -> None:
        if isinstance(token, str):
            is_space = not token.strip("\t\n\f\r ")
            if is_space and self.current.name in _TABLE_FRAME:
                self.current.children.append(token)
            elif token:
                self._reopen_anchor()
                self._place().append(token)
            return
        if token.name in _ENDS_SVG and (not token.is_end or token.name in ("br", "p")):
            while self.current.is_svg:
                self._pop_to(len(self._open) - 1)
        if token.is_end:
            if not self._close(f"svg:{token.name}", "#special"):
                self._end(token.name)
        elif self.current.is_svg or token.name in ("svg", "math"):
            if not token.closes_itself:
                name = token.name if token.name in ("script", "style") else f"svg:{token.name}"
                holds_html = token.name in ("foreignobject", "desc", "title")
                self._insert(_Element(name, token.hides, is_svg=not holds_html))
        elif token.name in _TABLE_PARTS:
            self._start_table_part(token)
        elif token.name not in _IGNORED:
            self._start(token)

    def _start(self, tag: Tag) -> None:
        name = tag.name
        in_frame = self._open[self._depth("#table")].name in _TABLE_FRAME
        if name == "form":
            was_in_form, self._in_form = self._in_form, True
            if was_in_form or in_frame:
                return
        elif name == "table" and in_frame:
            self._close("table")
        elif name in ("a", "button"):
            self._end(name)
        elif name in ("select", "input") and self._close("select", "#scope") and name == "select":
            return
        elif name in ("option", "optgroup") and self.current.name == "option":
            self._close("option")
        for item in {"li": ("li",), "dd": ("dd", "dt"), "dt": ("dd", "dt")}.get(name, ()):
            self._close(item, "#holds items")
        if name in _BLOCKS or (name == "table" and self._is_modern):
            self._close("p", "#scope", "button")
        if name in _HEADINGS and self.current.name in _HEADINGS:
            self._close("#heading")
        if name not in _BLOCKS and name not in _NOT_TEXT and name not in ("table", "title", "meta"):
            self._reopen_anchor()
        if name not in _EMPTY:
            self._insert(_Element(name, tag.hides))
        if name == "a":
            self._cell().anchor = self.current

    def _start_table_part(self, tag: Tag) -> None:
        table = self._depth("table")
        if table <= self._depth("template"):
            return
        parents = {"td": ("#section", "tr"), "th": ("#section", "tr"), "tr": ("#section",)}
        wanted = parents.get(tag.name, ())
        self._pop_to(max([table, *map(self._depth, wanted)]) + 1)
        for parent in wanted:
            if self._depth(parent) < table:
                self._push(_Element("tr" if parent == "tr" else "tbody"), self.current.children)
        if tag.name not in ("col", "colgroup"):
            self._push(_Element(tag.name, tag.hides), self.current.children)

    def _end(self, name: str) -> None:
        if name == "template":
            self._close(name)
        elif name in _TABLE_PARTS or name == "table":
            self._close(name, "table", "template")
        elif name == "a":
            self._end_anchor()
        elif name == "form":
            was_in_form, self._in_form = self._in_form, False
            if was_in_form and self._depth("form") > self._depth("#scope"):
                while self.current.name in ("p", "li", "dd", "dt", "option"):
                    self._close(self.current.name)
                self._open[self._depth("form")].has_ended = True
                self._pop_to(len(self._open))
        elif (name in _SPECIAL and name != "noscript") or name == "dialog":
            more = {"p": ("button",), "li": ("ol", "ul")}.get(name, ())
            self._close("#heading" if name in _HEADINGS else name, "#scope", *more)
        else:
            self._close(name, "#special")

    def _end_anchor(self) -> None:
        """The blocks that are open within it are moved out, and stay open."""
        depth = self._depth("a")
        if not self._depth("#cell") < depth < self._depth("#scope"):
            self._cell().anchor = None
        if depth <= self._depth("#scope"):
            return
        anchor, blocks = self._open[depth], [e for e in self._open[depth:] if e.name in _SPECIAL]
        self._pop_to(depth)
        for block in blocks:
            block.siblings.pop()
        for block in blocks:
            copy = _Element("a", anchor.hides)
            copy.children = block.children[:]
            block.children[:] = [copy]
            self._insert(block)

    def _reopen_anchor(self) -> None:
        """One that was closed only along with another element goes on after it."""
        anchor = self._cell().anchor
        if anchor and self._depth("a") <= self._depth("#cell"):
            self._insert(_Element("a", anchor.hides))

    def _cell(self) -> _Element:
        return self._open[self._depth("#cell")]

    def _depth(self, name: str) -> int:
        """Of the innermost open element of that name or group; 0 if there is none."""
        return self._depths[name][-1]

    def _close(self, name: str, *barriers: str) -> bool:
        depth = self._depth(name)
        if not depth or any(self._depth(barrier) > depth for barrier in barriers):
            return False
        self._pop_to(depth)
        return True

    def _place(self) -> list[_Element | str]:
        """What stands in a table outside its cells goes before the table."""
        if self.current.name in _TABLE_FRAME:
            return self._open[self._depth("table")].before
        return self.current.children

    def _insert(self, element: _Element) -> None:
        self._push(element, self._place())

    def _push(self, element: _Element, siblings: list[_Element | str]) -> None:
        siblings.append(element)
        element.siblings, self.current = siblings, element
        for name in _GROUPS_OF.get(element.name) or (element.name,):
            self._depths[name].append(len(self._open))
        self._open.append(element)

    def _pop_to(self, depth: int) -> None:
        while len(self._open) > depth or self._open[-1].has_ended:
            closed = self._open.pop().name
            for name in _GROUPS_OF.get(closed) or (closed,):
                self._depths[name].pop()
        self.current = self._open[-1]
