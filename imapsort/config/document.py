"""From a config's bytes to YAML nodes, with errors that give the line and the cure."""

import codecs
import re
from pathlib import Path
from typing import Any

import yaml

from imapsort.errors import UsageError

MAX_BYTES = 1024 * 1024

_BYTE_ORDER_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# libyaml is several times as fast. PyYAML lacks it only where it was built from source without.
_Parser = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


class Alias(yaml.Node):
    """`*name`, where it is written. YAML's composer would give only the node that it names."""

    value: yaml.Node


class _Composer(yaml.composer.Composer, yaml.resolver.BaseResolver):
    """Makes nodes from the parser's events. libyaml's own composer crashes on deep nesting."""

    def __init__(self, parser: Any, keeps_aliases: bool) -> None:
        yaml.composer.Composer.__init__(self)
        yaml.resolver.BaseResolver.__init__(self)
        self.check_event, self.peek_event = parser.check_event, parser.peek_event
        self.get_event = parser.get_event
        self._parser, self._keeps_aliases = parser, keeps_aliases

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        event = self._parser.peek_event()
        marks = event.start_mark, event.end_mark
        node = super().compose_node(parent, index)
        if self._keeps_aliases and isinstance(event, yaml.AliasEvent):
            return Alias("", node, *marks)
        return node


def encoding_of(data: bytes) -> str:
    """The codec by which YAML reads these bytes. It leaves a byte order mark in the text."""
    return _BYTE_ORDER_MARKS.get(data[:2], "utf-8")


def compose(data: bytes | str, file: Path, *, keep_aliases: bool = False) -> yaml.Node | None:
    """The root node, or None for an empty document."""
    if len(data) > MAX_BYTES:
        raise UsageError(f"{file} is over 1 MB, which no config is; check the path.")
    try:
        return _Composer(_Parser(data), keep_aliases).get_single_node()
    except yaml.MarkedYAMLError as error:
        text = data if isinstance(data, str) else data.decode(encoding_of(data), "replace")
        raise _not_yaml(error, text.removeprefix("\ufeff"), file) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise UsageError(f"{file} is not UTF-8 or UTF-16 text; save it again as UTF-8.") from None
    except RecursionError:
        raise UsageError(f"{file} is nested too deeply to be a config; check the path.") from None


def _not_yaml(error: yaml.MarkedYAMLError, text: str, file: Path) -> UsageError:
    """The error as a sentence with a cure. It quotes nothing, since the file may hold a secret."""
    mark = error.problem_mark
    index, line = (mark.index, mark.line + 1) if mark else (0, 1)
    character, before = text[index : index + 1], text[max(index - 2, 0) : index]
    cause = re.sub(r" '[^'<][^']{3,}'$", "", error.problem or "")
    cure = "check its indentation and quotes"
    if character == "\t":
        cure = "indent with spaces"
    elif character == "`":
        cure = "remove the backticks"
    elif character == "@" or "alias" in f"{error.context} {cause}":
        cure = "put quotes round a value that begins with * or @"
    elif "\\" in before + character:
        cure = "put single quotes round a value that holds a backslash"
    elif "\xa0" in text:
        cure = "replace the file's no-break spaces with ordinary ones"
    return UsageError(f"{file}, line {line}: not valid YAML ({cause}); {cure}.")
