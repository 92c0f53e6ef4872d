"""Folders, and what each is for. `roles.assign_roles` makes a Layout."""

import enum
from typing import NamedTuple


class Role(enum.StrEnum):
    INBOX = "inbox"
    JUNK = "junk"
    KEPT = "kept"
    UNSURE = "unsure"
    SENT = "sent"
    TRASH = "trash"
    IGNORED = "ignored"


class Folder(NamedTuple):
    wire_name: str  # exactly as the server spells it
    name: str  # as people read it
    path: tuple[str, ...]  # the levels of the name, less a prefix such as "INBOX."
    flags: frozenset[str] = frozenset()  # lower case
    shared: bool = False
    all_mail: bool = False  # Gmail's, where a message's labels say whether it is kept
    status: str | None = None  # changes when the folder does; None if not known


class Choices(NamedTuple):
    """The config's word on folders, which overrides flags and names."""

    junk: str | None = None
    sent: str | None = None
    trash: str | None = None
    keep: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    unsure: str | None = None
    file_into: tuple[str, ...] = ()
    mailings: str | None = None


class Layout(NamedTuple):
    inbox: Folder
    junk: Folder  # where spam goes; further Junk folders are only learned from
    roles: dict[Folder, Role]
    unsure: Folder | None
    filing: dict[str, Folder]  # by their names in `file_into`
    to_create: str | None  # the `unsure` folder, while the server lacks it
    problems: tuple[str, ...]  # none of which stops the sorting of spam
    mailings: Folder | None = None

    def having(self, role: Role) -> list[Folder]:
        return [folder for folder, its_role in self.roles.items() if its_role is role]

    def name_of(self, wire_name: str) -> str:
        folder = self.find(wire_name)
        return folder.name if folder else wire_name

    def as_if_created(self) -> "Layout":
        """For a dry run."""
        name = self.to_create or ""
        return self._replace(unsure=Folder(name, name, (name,)), to_create=None)

    def find(self, wire_name: str) -> Folder | None:
        return next((folder for folder in self.roles if folder.wire_name == wire_name), None)
