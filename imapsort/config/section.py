"""Typed access to a YAML mapping, with errors that name the key and its line.

It works on YAML's nodes, not its values, so that `007` and `no` stay the text that was typed.
"""

import os
import re
from collections.abc import Collection
from pathlib import Path

import yaml

from imapsort.errors import UsageError

MAX_NESTING = 20

_NULL = ("", "~", "null")
_YES = ("true", "yes", "on")
_NO = ("false", "no", "off", "none", "never", "~", "null")
# Keys that are easily put at the wrong level, since those next to them may stand at either.
_PLACES = {
    "digest_to": "in an account",
    "notify": "at the top level",
    "heartbeat": "at the top level",
}


class ConfigSection:
    def __init__(self, node: yaml.Node, file: Path, title: str, keys: Collection[str]) -> None:
        self._node, self._file, self._title = node, file, title
        self._values = self._read(node, keys, MAX_NESTING)

    def error(self, key: str | None, problem: str) -> UsageError:
        return self._error_at(self._values.get(key or "", self._node), problem)

    def has(self, key: str) -> bool:
        node = self._values.get(key)
        if isinstance(node, yaml.ScalarNode) and not node.style:
            return node.value not in _NULL
        return node is not None

    def is_scalar(self, key: str) -> bool:
        return isinstance(self._values.get(key), yaml.ScalarNode)

    def switches_off(self, key: str) -> bool:
        return self.is_scalar(key) and self._values[key].value.strip().lower() in _NO

    def flag(self, key: str) -> bool:
        value = (self.text(key) or "false").lower()
        if value not in _YES + _NO:
            raise self.error(key, f"`{key}` cannot be '{value}'; use true or false")
        return value in _YES

    def name_of(self, key: str, what: str) -> str | None:
        """Text that someone might take for a switch."""
        value = self.text(key)
        if value and value.lower() in _YES:
            raise self.error(key, f"`{key}` cannot be '{value}'; give it {what}")
        return value

    def text(self, key: str) -> str | None:
        return self._scalar(self._values[key], key) if self.has(key) else None

    def required(self, key: str) -> str:
        if value := self.text(key):
            return value
        raise self.error(key, f"`{key}` is missing from {self._title}; add it")

    def command(self, key: str) -> str | None:
        """Unlike other text, a command may run over several lines."""
        node = self._values.get(key)
        if isinstance(node, yaml.ScalarNode) and node.style == "|" and "\0" not in node.value:
            return str(node.value)
        return self.text(key)

    def optional_command(self, key: str) -> str | None:
        """A command, or None for `off`. In quotes, `true` and `false` are the shell's own."""
        node = self._values.get(key)
        if isinstance(node, yaml.ScalarNode) and not node.style:
            self.name_of(key, "a shell command")
            if self.switches_off(key):
                return None
        return self.command(key) or None

    def texts(self, key: str) -> tuple[str, ...]:
        """A list, or a single value in place of one."""
        if not self.has(key):
            return ()
        node = self._values[key]
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        return tuple(self._scalar(item, key) for item in items)

    def choice(self, key: str, options: Collection[str], default: str) -> str:
        value = (self.text(key) or default).lower()
        if value not in options:
            raise self.error(key, f"`{key}` cannot be '{value}'; use one of: {', '.join(options)}")
        return value

    def number(self, key: str, default: int, highest: int) -> int:
        value = self.text(key) or str(default)
        if not re.fullmatch(r"[0-9]{1,9}", value) or not 1 <= int(value) <= highest:
            raise self.error(key, f"`{key}` must be a whole number from 1 to {highest}")
        return int(value)

    def positive(self, key: str, default: float) -> float:
        value = self.text(key) or str(default)
        is_number = re.fullmatch(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?", value)
        if not is_number or not 1e-12 <= float(value) <= 1e12:
            raise self.error(key, f"`{key}` must be a number above 0, such as 0.5")
        return float(value)

    def path(self, key: str) -> Path | None:
        value = self.text(key)
        return self._file.parent / os.path.expanduser(value) if value else None

    def section(self, key: str, keys: Collection[str]) -> "ConfigSection":
        return ConfigSection(self._values[key], self._file, f"`{key}`", keys)

    def sections(self, key: str, title: str, keys: Collection[str]) -> list["ConfigSection"]:
        node = self._values.get(key)
        if not self.has(key):
            return []
        if not isinstance(node, yaml.SequenceNode):
            raise self.error(key, f"`{key}` must be a list, each item starting with `- name:`")
        return [ConfigSection(item, self._file, title, keys) for item in node.value]

    def _error_at(self, node: yaml.Node, problem: str) -> UsageError:
        end = "" if problem.endswith("?") else "."
        return UsageError(f"{self._file}, line {node.start_mark.line + 1}: {problem}{end}")

    def _scalar(self, node: yaml.Node, key: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self._error_at(node, f"`{key}` must be plain text; put it in quotes")
        value: str = node.value.strip()
        if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", value):
            raise self._error_at(node, f"`{key}` holds a control character; remove it")
        return value

    def _read(self, node: yaml.Node, keys: Collection[str], depth: int) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode) or not depth:
            raise self._error_at(node, f"{self._title} must be made of `key: value` lines")
        merged: dict[str, yaml.Node] | None = None
        values: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            key = self._scalar(key_node, "key")
            if key == "<<" and merged is None:
                merged = self._read(value, keys, depth - 1)
            elif key not in keys:
                raise self._error_at(key_node, _unknown(key, self._title, keys))
            elif key in values:
                raise self._error_at(key_node, f"`{key}` is repeated in {self._title}; keep one")
            else:
                values[key] = value
        return (merged or {}) | values


def _unknown(key: str, title: str, keys: Collection[str]) -> str:
    import difflib

    if key == "password":
        return (
            "a `password` does not belong in the config; remove it and run `imapsort login`, "
            "or use `password_file`, `password_command` or `password_env`"
        )
    if key in _PLACES:
        return f"`{key}` belongs {_PLACES[key]}; move it there"
    close = difflib.get_close_matches(key.lower(), keys, n=1)
    advice = f"did you mean `{close[0]}`?" if close else f"the keys are: {', '.join(keys)}"
    return f"unknown key `{key[:40]}` in {title}; {advice}"
