"""The server's replies as values, and UIDs as the server wants them."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from imapclient import imap_utf7
from imapclient.datetime_util import parse_to_datetime
from imapclient.response_parser import parse_response

from imapsort.imap import Row
from imapsort.rules.folders import Folder

Reply = Sequence[bytes | tuple[bytes, bytes] | None]

_LIST = re.compile(
    r'\((?P<flags>[^)]*)\) +(?:"\\?(?P<separator>.)"|NIL) +(?P<rest>.*)', re.I | re.S
)
_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"')


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def uid_set(uids: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for uid in sorted(uids):
        if runs and runs[-1][1] == uid - 1:
            runs[-1][1] = uid
        else:
            runs.append([uid, uid])
    return ",".join(str(first) if first == last else f"{first}:{last}" for first, last in runs)


def statuses(reply: Reply) -> dict[str, str]:
    """By folder name. One without UIDNEXT cannot show that nothing arrived, and is left out."""
    named = (_name_and_rest(line) for line in _lines(reply))
    return {name: rest.strip() for name, rest in named if "UIDNEXT" in rest.upper()}


def folders(reply: Reply, own: Sequence[str], shared: Sequence[str], gmail: bool) -> list[Folder]:
    """`own` and `shared` are namespace prefixes. IMAPClient's own parser fails on one bad name."""
    found: dict[str, Folder] = {}
    for line in _lines(reply):
        match = _LIST.match(line)
        if not match:
            continue
        wire_name = _name_and_rest(match["rest"])[0]
        flags = frozenset(match["flags"].lower().split())
        if flags & {"\\noselect", "\\nonexistent"} or re.search("[\0\r\n]|^$", wire_name):
            continue
        separator = match["separator"] or "\0"
        prefix = next((prefix for prefix in own if wire_name.startswith(prefix)), "")
        found[wire_name] = Folder(
            wire_name,
            name=_readable(wire_name),
            path=tuple(_readable(wire_name.removeprefix(prefix)).split(separator)),
            flags=flags,
            shared=any(each and (wire_name + separator).startswith(each) for each in shared),
            all_mail=gmail and "\\all" in flags,
        )
    return list(found.values())


def fetched(reply: Reply) -> Iterator[dict[bytes, Any]]:
    """Replies without a UID are the server's own news, and say nothing about what we asked."""
    for fields in parse_response([item for item in reply if item])[1::2]:
        found = {
            name.upper(): value for name, value in zip(fields[::2], fields[1::2], strict=False)
        }
        if b"UID" in found:
            yield found


def rows(reply: Reply) -> list[Row]:
    found = {
        fields[b"UID"]: Row(
            fields[b"UID"],
            _timestamp(fields[b"INTERNALDATE"]),
            _lowered(fields.get(b"FLAGS")),
            _lowered(fields.get(b"X-GM-LABELS")),
        )
        for fields in fetched(reply)
        if b"INTERNALDATE" in fields
    }
    return list(found.values())


def _timestamp(internaldate: bytes | None) -> float:
    """An unreadable date counts as long ago, so that its message is never moved."""
    try:
        return float(parse_to_datetime(internaldate or b"", normalise=False).timestamp())
    except (ValueError, OverflowError):
        return 0.0


@functools.lru_cache(maxsize=256)
def _lowered(atoms: tuple[object, ...] | None) -> frozenset[str]:
    return frozenset(
        atom.decode("latin-1").lower() for atom in atoms or () if isinstance(atom, bytes)
    )


def _lines(reply: Reply) -> Iterator[str]:
    """Each response as one line, its literals turned into quoted strings."""
    line = ""
    for item in reply:
        if isinstance(item, tuple):
            line += item[0].decode("latin-1").rpartition("{")[0] + quoted(item[1].decode("latin-1"))
        elif item is not None:
            yield line + item.decode("latin-1")
            line = ""


def _name_and_rest(text: str) -> tuple[str, str]:
    if match := _QUOTED.match(text):
        return re.sub(r"\\(.)", r"\1", match[1]), text[match.end() :]
    name, parenthesis, rest = text.partition(" (")
    return name.strip(), parenthesis + rest


def _readable(wire_name: str) -> str:
    raw = wire_name.encode("latin-1")
    if raw.isascii() and re.fullmatch(r"(?:[^&]|&[A-Za-z0-9+,]*-)*", wire_name):
        try:
            return str(imap_utf7.decode(raw))
        except UnicodeError:
            pass
    return raw.decode(errors="replace")
