"""The server's replies about itself and its folders, and UIDs and names as it wants them."""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from imapsort.imap.responses import Piece
from imapsort.rules.folders import BRIDGE_FOLDERS, BRIDGE_LABELS, Folder

Reply = Sequence[Piece]

_LIST = r'(?is)\(([^)]*)\)\s*(?:"\\?(.)"|""|NIL|([./]))\s*(.*)'
_QUOTED = r'"((?:\\.|[^"\\])*+)"'
# What IMAP4rev2 took in from extensions (RFC 9051, appendix E), as far as imapsort uses it.
_PART_OF_REV2 = frozenset({"IDLE", "LIST-STATUS", "MOVE", "NAMESPACE", "UIDPLUS"})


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


def capabilities(reply: Reply) -> frozenset[str]:
    offered = frozenset(" ".join(lines(reply)).upper().split())
    return offered | _PART_OF_REV2 if is_rev2(offered) else offered


def is_rev2(offered: Collection[str]) -> bool:
    """A server that offers both versions speaks the older until it is told otherwise."""
    return "IMAP4REV2" in offered and "IMAP4REV1" not in offered


def number(reply: Reply) -> int | None:
    """That of the last response, such as EXISTS or UIDNEXT."""
    digits = re.match(r"\d{1,20}", [*lines(reply)][-1]) if reply else None
    return int(digits[0]) if digits else None


def lines(reply: Reply) -> Iterator[str]:
    """Each response as one line, its literals turned into quoted strings."""
    parts: list[str] = []
    for item in reply:
        if isinstance(item, tuple):
            before = item[0].decode("latin-1").rpartition("{")[0].removesuffix("~")
            parts += before, quoted(item[1].decode("latin-1"))
        elif parts:
            yield "".join(parts) + item.decode("latin-1")
            parts.clear()
        else:
            yield item.decode("latin-1")


def namespaces(reply: Reply) -> list[list[str]]:
    """The prefixes of the user's own folders, other users', and public ones (RFC 2342)."""
    kinds: list[list[str]] = []
    depth, previous = 0, ""
    for token in re.finditer(rf"(?is){_QUOTED}?|[()]|NIL", next(lines(reply), "")):
        if depth <= 0:
            kinds.append([])
        elif depth == 2 and previous == "(" and token[1] is not None:
            kinds[-1].append(_unescaped(token[1]))
        previous = token[0]
        depth += (previous == "(") - (previous == ")")
    return kinds


def separator(reply: Reply) -> str:
    """What a LIST reply puts between the levels of the user's own folders."""
    inboxes = (each for name, each, _ in _listed(reply) if status_key(name) == "INBOX")
    return next(inboxes, None) or "/"


def common_prefix(reply: Reply) -> str:
    """Where the server does not name the user's prefix, a LIST reply shows it."""
    prefix = "INBOX" + separator(reply)
    others = [name for name, _, _ in _listed(reply) if status_key(name) != "INBOX"]
    return prefix if others and all(name.startswith(prefix) for name in others) else ""


def bridge_prefix(reply: Reply, name: str) -> str:
    """What a new folder's name needs before it, if the LIST reply has Proton Bridge's shape."""
    roots = {BRIDGE_FOLDERS, BRIDGE_LABELS}
    is_bridge = roots <= {each for each, _, flags in _listed(reply) if "\\noselect" in flags}
    return f"{BRIDGE_FOLDERS}/" if is_bridge and name.partition("/")[0] not in roots else ""


def folders(
    reply: Reply, own: Sequence[str], shared: Sequence[str], gmail: bool, utf8: bool = False
) -> list[Folder]:
    """`own` and `shared` are namespace prefixes. IMAPClient's own parser fails on one bad name."""
    found: dict[str, Folder] = {}
    for wire_name, its_separator, flags in _listed(reply):
        if flags & {"\\noselect", "\\nonexistent"} or not can_be_sent(wire_name):
            continue
        between = its_separator or "\0"
        prefix = next((prefix for prefix in own if wire_name.startswith(prefix)), "")
        found[wire_name] = Folder(
            wire_name,
            name=_readable(wire_name, utf8),
            path=tuple(_readable(wire_name.removeprefix(prefix), utf8).split(between)),
            flags=flags,
            shared=any(each and (wire_name + between).startswith(each) for each in shared),
            all_mail=gmail and "\\all" in flags,
        )
    return list(found.values())


def encoded(name: str, utf8: bool) -> str:
    from imapclient import imap_utf7

    raw: bytes = name.encode() if utf8 else imap_utf7.encode(name)
    return raw.decode("latin-1")


def can_be_sent(wire_name: str) -> bool:
    return bool(wire_name) and not {"\0", "\r", "\n"} & set(wire_name)


def statuses(reply: Reply) -> dict[str, str]:
    """By `status_key`. One without UIDNEXT cannot show that nothing arrived, and is left out."""
    named = (_name_and_rest(line) for line in lines(reply))
    return {status_key(name): rest.strip() for name, rest in named if "UIDNEXT" in rest.upper()}


def status_key(wire_name: str) -> str:
    return "INBOX" if wire_name.upper() == "INBOX" else wire_name


def _name_and_rest(text: str) -> tuple[str, str]:
    if match := re.match(_QUOTED, text):
        return _unescaped(match[1]), text[match.end() :]
    name, parenthesis, rest = text.partition(" (")
    return name.strip(), parenthesis + rest


def _unescaped(text: str) -> str:
    return re.sub(r'\\([\\"])', r"\1", text) if "\\" in text else text


def _listed(reply: Reply) -> Iterator[tuple[str, str | None, frozenset[str]]]:
    """Each folder's name, separator and flags."""
    for match in filter(None, map(re.compile(_LIST).match, lines(reply))):
        flags, in_quotes, bare, rest = match.groups()
        yield _name_and_rest(rest)[0], in_quotes or bare, frozenset(flags.lower().split())


def _readable(wire_name: str, utf8: bool) -> str:
    raw = wire_name.encode("latin-1")
    may_be_utf7 = not utf8 and "&" in wire_name and raw.isascii()
    if may_be_utf7 and re.fullmatch(r"(?:[^&]|&[A-Za-z0-9+,]*-)*+", wire_name):
        from imapclient import imap_utf7  # slow to import, and most names need none of it

        with contextlib.suppress(UnicodeError):
            raw = imap_utf7.decode(raw).encode()
    return raw.decode(errors="replace")
