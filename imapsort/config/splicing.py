"""Changes to YAML text that leave the rest as it is: comments, quotes, indents and line ends.

The nodes must come from the same text, composed with their aliases kept.
"""

import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from imapsort.config.document import Alias

_BLANK = r"(?:\s|#[^\r\n]*)*+"  # space and comments
_LINE_END = re.compile(r"\r\n|\r|\n|\Z")


def entry(node: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == key), None)


def with_key(text: str, mapping: yaml.Node | None, key: str, items: Sequence[object]) -> str:
    """Adds a key that holds a list, or a word."""
    if mapping is None:
        return _with_lines(text, len(text), _block({key: items}), 0)
    if is_flow(mapping):
        style = _style(mapping.value[0][0]) if mapping.value else None
        return _with_flow_item(text, mapping, f"{_flow(key, style)}: {_flow(items, style)}")
    column = _column(text, mapping)
    return _with_lines(text, _after(text, mapping, column), _block({key: items}), column)


def with_items(text: str, key: yaml.Node, value: yaml.Node, items: Sequence[object]) -> str:
    """Adds to the end of a list."""
    style = _style(value.value[-1] if value.value else key)
    if not is_flow(value):
        column = _column(text, value)
        return _with_lines(text, _after(text, value, column), _block(items, style), column)
    return _with_flow_item(text, value, _flow(items, style)[1:-1])


def with_block_list(text: str, key: yaml.Node, value: yaml.Node, items: Sequence[object]) -> str:
    """Puts a list in place of an empty value in a block mapping."""
    start, end = _span(value)
    text = _with_lines(text, _line_end(text, end), _block(items), key.start_mark.column + 2)
    return text[:start].rstrip(" ") + text[end:]


def with_word(text: str, mapping: yaml.Node, key: str, word: str) -> str:
    """Sets a key to a word, whether or not the mapping has it."""
    found = entry(mapping, key)
    return with_flow_list(text, found[1], word) if found else with_key(text, mapping, key, word)


def with_flow_list(text: str, value: yaml.Node, items: Sequence[object]) -> str:
    """Puts a list in brackets, or a word, in place of a single value or an alias."""
    start, end = _span(value)
    end = max(start, len(text[:end].rstrip()))  # a `|` value ends on the next line
    space = "" if text[start - 1].isspace() else " "
    return text[:start] + space + _flow(items, _style(value)) + text[end:]


def without_items(text: str, sequence: yaml.Node, items: Sequence[yaml.Node]) -> str:
    """Removes items from a list. Comments stay, except those inside a mapping that goes."""
    doomed = set(items)
    neighbours = list(zip([None, *sequence.value], sequence.value, strict=False))
    for previous, item in reversed(neighbours):  # so that the places of the others hold
        if item in doomed and is_flow(sequence):
            text = _without_flow_item(text, previous, item)
        elif item in doomed:
            end = _content_end(text, item)
            if isinstance(item, yaml.MappingNode):
                end = _match_end(r"[ \t]*(?:#[^\r\n]*)?", text, end)
            gap = _content_end(text, previous) if previous else _first_dash(text, sequence)
            text = _without(text, _match_end(_BLANK, text, gap), end)
    return text


def with_aliases_spelled_out(text: str, root: yaml.Node, doomed: Sequence[yaml.Node]) -> str:
    """Writes out every alias for something in the doomed nodes, so that those can go."""
    inside = {node for each in doomed for _, node in _walk(each)}
    for parent, node in reversed(list(_walk(root))):
        if isinstance(node, Alias) and node.value in inside and node not in inside:
            value = plain(node)
            if (merge := entry(parent, "<<")) and merge[1] is node:
                value = {key: each for key, each in value.items() if not entry(parent, key)}
            start, end = _span(node)
            text = text[:start] + _flow(value) + text[end:]
    return text


def _walk(
    node: yaml.Node, parent: yaml.Node | None = None
) -> Iterator[tuple[yaml.Node | None, yaml.Node]]:
    yield parent, node
    for child in _children(node):
        yield from _walk(child, node)


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [each for pair in node.value for each in pair]
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def plain(node: yaml.Node) -> Any:
    """A node as dicts, lists and text, with its aliases and merges resolved."""
    if isinstance(node, Alias):
        return plain(node.value)
    if isinstance(node, yaml.MappingNode):
        values = {plain(key): plain(value) for key, value in node.value}
        return values.pop("<<", {}) | values
    if isinstance(node, yaml.SequenceNode):
        return [plain(item) for item in node.value]
    return None if not _style(node) and node.value in ("", "~", "null") else node.value


def is_flow(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and bool(node.flow_style)


def _style(node: yaml.Node) -> str | None:
    return node.style if isinstance(node, yaml.ScalarNode) and node.style in ("'", '"') else None


def _dump(value: object, style: str | None, *, flow: bool) -> str:
    return yaml.safe_dump(
        value,
        default_style=style,
        default_flow_style=flow,
        sort_keys=False,
        allow_unicode=True,
        width=sys.maxsize,
    )


def _flow(value: object, style: str | None = None) -> str:
    return _dump([value], style, flow=True).strip()[1:-1]


def _block(value: object, style: str | None = None) -> str:
    if isinstance(value, dict):  # PyYAML would not indent the list
        ((key, items),) = value.items()
        if isinstance(items, str):
            return f"{key}: {items}\n"
        return f"{key}:\n{textwrap.indent(_block(items), '  ')}" if items else f"{key}: []\n"
    return _dump(value, style, flow=False)


def _span(node: yaml.Node) -> tuple[int, int]:
    return node.start_mark.index, node.end_mark.index


def _match_end(pattern: str, text: str, start: int) -> int:
    match = re.compile(pattern).match(text, start)
    return match.end() if match else start


def _line_start(text: str, index: int) -> int:
    return max(text.rfind("\n", 0, index), text.rfind("\r", 0, index)) + 1


def _line_end(text: str, index: int) -> int:
    """Where the next line starts."""
    return next(_LINE_END.finditer(text, index)).end()


def _column(text: str, block: yaml.Node) -> int:
    """The column of a block's first key or dash, which may come after an anchor."""
    if isinstance(block, yaml.MappingNode):
        return int(block.value[0][0].start_mark.column)
    dash = _first_dash(text, block)
    return dash - _line_start(text, dash)


def _first_dash(text: str, sequence: yaml.Node) -> int:
    return _match_end(rf"(?:[&!]\S*+{_BLANK})*", text, _span(sequence)[0])


def _content_end(text: str, node: yaml.Node) -> int:
    """Where a node's last value ends. A block's end mark lies past the comments that follow."""
    while not is_flow(node) and _children(node):
        node = _children(node)[-1]
    end = _span(node)[1]
    while text[end - 1].isspace():
        end -= 1
    return end


def _after(text: str, block: yaml.Node, column: int) -> int:
    """Where to add to a block: after its own comments, before those that head what follows."""
    own_comments = rf"(?: {{{column + 1},}}#[^\r\n]*(?:{_LINE_END.pattern}))*"
    return _match_end(own_comments, text, _line_end(text, _content_end(text, block)))


def _newline(text: str) -> str:
    return next(_LINE_END.finditer(text))[0] or "\n"


def _with_lines(text: str, index: int, lines: str, column: int) -> str:
    if index and text[index - 1] not in "\r\n":
        lines = "\n" + lines
    lines = textwrap.indent(lines, " " * column).replace("\n", _newline(text))
    return text[:index] + lines + text[index:]


def _with_flow_item(text: str, collection: yaml.Node, item: str) -> str:
    if not collection.value:
        bracket = _span(collection)[1] - 1
        return text[:bracket] + item + text[bracket:]
    last = collection.value[-1]
    first, final = last if isinstance(last, tuple) else (last, last)
    start, end = _span(first)[0], _span(final)[1]
    indent = text[_line_start(text, start) : start]
    comma, below = _match_end(f"{_BLANK},", text, end), _line_end(text, end)
    if indent.strip() or below >= _span(collection)[1] or comma > below:
        return f"{text[:end]}, {item}{text[end:]}"
    # One item to a line. The new one goes below, so that a comment stays beside its own.
    if comma > end:
        return _with_lines(text, below, f"{item},\n", len(indent))
    text = _with_lines(text, below, f"{item}\n", len(indent))
    return f"{text[:end]},{text[end:]}"


def _without_flow_item(text: str, previous: yaml.Node | None, item: yaml.Node) -> str:
    """Removes an item with the comma after it, or else with the one before."""
    start, end = _span(item)
    if (after := _match_end(f"{_BLANK},", text, end)) > end:
        return _without(text[: after - 1] + text[after:], start, end)
    if not previous:
        return _without(text, start, end)
    comma = _match_end(_BLANK, text, _span(previous)[1])
    if not text[comma + 1 : start].strip(" "):
        return text[:comma] + text[end:]
    text = _without(text, start, end)
    return text[:comma] + text[comma + 1 :]


def _without(text: str, start: int, end: int) -> str:
    """Removes a span of text, and its line too if nothing else is on it."""
    line_start, line_end = _line_start(text, start), _line_end(text, end)
    rest = text[end:line_end]
    if not (text[line_start:start] + rest).strip():
        return text[:line_start] + text[line_end:]
    is_comment = rest.lstrip().startswith("#") and not text[start - 1].isspace()
    return text[:start] + (text[end:] if is_comment else text[end:].lstrip(" "))
