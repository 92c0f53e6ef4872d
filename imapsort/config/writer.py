"""Adds an account to a config's text, leaving the rest as it is, comments included."""

import io
import math
import re
import textwrap
from collections.abc import Mapping
from pathlib import Path

import yaml

from imapsort.config.section import compose
from imapsort.errors import UsageError


def with_account(data: bytes, path: Path, account: Mapping[str, object]) -> bytes:
    key, accounts = _accounts(data, path)
    encoding = yaml.reader.Reader(io.BytesIO(data)).encoding or "utf-8"
    text = data.decode(encoding)
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = (text if not text or text.endswith("\n") else text + newline).splitlines(keepends=True)
    item = yaml.safe_dump([dict(account)], sort_keys=False, allow_unicode=True, width=math.inf)

    def indented(columns: int) -> str:
        return textwrap.indent(item, " " * columns).replace("\n", newline)

    if key is None or accounts is None:
        lines += [f"accounts:{newline}", indented(2)]
    elif not accounts.value:
        line = key.start_mark.line
        lines[line] = re.sub(r"(?<=:)\s*(\[\s*\])", "", lines[line], count=1)
        lines.insert(line + 1, indented(key.start_mark.column + 2))
    elif isinstance(accounts, yaml.SequenceNode) and not accounts.flow_style:
        lines.insert(_line_after(accounts, lines), indented(accounts.start_mark.column))
    else:
        raise UsageError(
            f"Cannot add to `accounts` in {path} as it is written; "
            "make it a list with one `- name:` line for each account."
        )
    return "".join(lines).encode(encoding)


def account_names(data: bytes, path: Path) -> set[str]:
    accounts = _accounts(data, path)[1]
    items = accounts.value if isinstance(accounts, yaml.SequenceNode) else []
    return {str(name.value) for item in items if (name := _entry(item, "name")[1])}


def _accounts(data: bytes, path: Path) -> tuple[yaml.Node | None, yaml.Node | None]:
    return _entry(compose(data, path), "accounts")


def _entry(node: yaml.Node | None, key: str) -> tuple[yaml.Node | None, yaml.Node | None]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == key), (None, None))


def _line_after(accounts: yaml.Node, lines: list[str]) -> int:
    """After the last account and its own comments, before those that head what follows."""
    end = accounts.end_mark
    line = len(lines) if end is None or end.column > accounts.start_mark.column else end.line
    while not lines[line - 1].strip() or lines[line - 1].startswith("#"):
        line -= 1
    return line
