"""Commands about whole folders."""

import contextlib
import re

from imapsort.errors import CommandRefusedError
from imapsort.imap import wire
from imapsort.imap.channel import Channel
from imapsort.imap.failures import explain
from imapsort.imap.replies import Opened
from imapsort.imap.responses import Untagged
from imapsort.imap.transport import Command, RefusalError
from imapsort.rules.folders import Folder

_STATUSES_AT_ONCE = 30


class Folders:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._transport = channel.transport
        self._namespace: Command | None = None
        self._unasked: dict[str, None] = {}  # listed folders, in order, whose status may be wanted
        self._asked_ahead: dict[str, str | None] = {}

    def ask_for_namespaces(self) -> None:
        """The question goes out with the next command."""
        if "NAMESPACE" in self._channel.capabilities:
            self._namespace = self._transport.queue("NAMESPACE")

    def all(self) -> list[Folder]:
        listed = self._list_with_status() or self._list()
        known = wire.statuses(listed.get("STATUS", []))
        folders = self._folders(listed)
        self._unasked = {each.wire_name: None for each in folders if not each.shared}
        self._asked_ahead = {}
        return [
            each._replace(status=known.get(wire.status_key(each.wire_name))) for each in folders
        ]

    def status(self, folder: Folder, selected: Folder | None) -> str | None:
        if "LIST-STATUS" in self._channel.capabilities:
            return folder.status
        if folder.wire_name not in self._asked_ahead:
            self._unasked.pop(selected.wire_name if selected else "", None)
            self._ask_ahead([*{folder.wire_name: None} | self._unasked][:_STATUSES_AT_ONCE])
        return self._asked_ahead.pop(folder.wire_name)

    def open(self, folder: Folder, writable: bool) -> Opened:
        with self._channel.doing(f"open {folder.name}"):
            try:
                said = self._select(folder, readonly=not writable)
            except RefusalError as refusal:
                if writable or not self._may_lack_examine(refusal, folder):
                    raise
                said = self._select(folder, readonly=False)
            uidvalidity, uidnext, size = (
                wire.number(said.get(kind, [])) for kind in ("UIDVALIDITY", "UIDNEXT", "EXISTS")
            )
            uidvalidity = self._count(folder, "UIDVALIDITY") if uidvalidity is None else uidvalidity
            size = self._count(folder, "MESSAGES") if size is None else size
        if uidvalidity is None or size is None:
            raise CommandRefusedError(f"The server keeps no UIDs in {folder.name}; `ignore` it.")
        return Opened(uidvalidity, uidnext or None, size)

    def create(self, name: str) -> None:
        wire_name = self._wire_name(name)
        if not wire.can_be_sent(wire_name):
            raise CommandRefusedError(f"No folder can be called {name!r}; choose another name.")
        cure = "create it in your mail program, or choose another name"
        try:
            with self._channel.doing(f"create {name}", cure=cure):
                self._channel.client.create_folder(wire_name)
        except CommandRefusedError:
            # Servers word "it exists" in many ways, and some ignore case.
            existing = {each.wire_name.lower() for each in self._folders(self._list())}
            if wire_name.lower() not in existing:
                raise
        with self._channel.trying(f"subscribe to {name}"):
            self._channel.client.subscribe_folder(wire_name)

    def _list_with_status(self) -> Untagged | None:
        """One command for all (RFC 5819)."""
        offered = self._channel.capabilities
        if "LIST-STATUS" in offered:
            special_use = "SPECIAL-USE " if "SPECIAL-USE" in offered else ""
            with contextlib.suppress(CommandRefusedError):
                listed = self._list(f" RETURN ({special_use}STATUS {self._status_items})")
                if "LIST" in listed:
                    return listed
            self._channel.do_without("LIST-STATUS")
        return None

    def _list(self, options: str = "") -> Untagged:
        with self._channel.doing("list the folders"):
            return self._transport.ask(f'LIST "" "*"{options}', "LIST", "STATUS")

    def _folders(self, listed: Untagged) -> list[Folder]:
        own, shared = self._prefixes(listed)
        gmail = "X-GM-EXT-1" in self._channel.capabilities
        return wire.folders(listed.get("LIST", []), [own], shared, gmail, self._names_are_utf8)

    def _prefixes(self, listed: Untagged) -> tuple[str, list[str]]:
        """That of the user's own folders, and those of shared ones."""
        said = self._namespace.untagged.get("NAMESPACE", []) if self._namespace else []
        own, *others = wire.namespaces(said) or [[wire.common_prefix(listed.get("LIST", []))]]
        return next(iter(own), ""), [prefix for kind in others for prefix in kind]

    def _wire_name(self, name: str) -> str:
        listed = self._list()
        prefix, _ = self._prefixes(listed)
        lines, name = listed.get("LIST", []), name.strip("/")
        levels = (wire.bridge_prefix(lines, name) + name).replace("/", wire.separator(lines))
        encoded = wire.encoded(levels, self._names_are_utf8)
        has_prefix = encoded.upper().startswith(prefix.upper())
        return prefix + encoded[len(prefix) * has_prefix :]

    def _ask_ahead(self, wire_names: list[str]) -> None:
        """Whoever wants one folder's status wants the others' next."""
        with self._channel.doing("give a folder's status"):
            commands = [
                self._transport.queue(f"STATUS {wire.quoted(name)} {self._status_items}", "STATUS")
                for name in wire_names
            ]
            self._transport.exchange()
        known = wire.statuses(commands[0].untagged.get("STATUS", []))
        for name, command in zip(wire_names, commands, strict=True):
            self._unasked.pop(name, None)
            self._asked_ahead[name] = None
            with self._channel.trying("give a folder's status"):
                command.check()
                self._asked_ahead[name] = known.get(wire.status_key(name))

    def _select(self, folder: Folder, *, readonly: bool) -> Untagged:
        try:
            self._transport.select(wire.quoted(folder.wire_name), readonly)
            return dict(self._transport.untagged_responses)
        finally:
            self._transport.untagged_responses.clear()

    def _may_lack_examine(self, refusal: RefusalError, folder: Folder) -> bool:
        """Not if it asks for a pause, or has a response code that blames the folder."""
        error = explain(refusal, self._channel.account, f"open {folder.name}")
        blames_folder = refusal.outcome == "NO" and re.match(r"(?i)\[(?!CANNOT)", str(refusal))
        return isinstance(error, CommandRefusedError) and not blames_folder

    def _count(self, folder: Folder, item: str) -> int | None:
        """For what the server left out when it opened the folder."""
        said = self._transport.ask(f"STATUS {wire.quoted(folder.wire_name)} ({item})")
        found = re.findall(
            rf"(?i)\(\s*{item}\s+(\d{{1,20}})", " ".join(wire.lines(said.get("STATUS", [])))
        )
        return int(found[-1]) if found else None

    @property
    def _names_are_utf8(self) -> bool:
        return wire.is_rev2(self._channel.capabilities)

    @property
    def _status_items(self) -> str:
        modseq = " HIGHESTMODSEQ" if "CONDSTORE" in self._channel.capabilities else ""
        return f"(UIDVALIDITY UIDNEXT MESSAGES UNSEEN{modseq})"
