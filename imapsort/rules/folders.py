"""Folders, and what each is for. `roles.assign_roles` makes a Layout."""

import enum
from typing import NamedTuple

# Proton Bridge lists these two, which hold no mail, and makes folders only under them.
BRIDGE_FOLDERS, BRIDGE_LABELS = "Folders", "Labels"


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

    @classmethod
    def named(cls, name: str) -> "Folder":
        """One that the server does not have yet."""
        return cls(name, name, tuple(name.strip("/").split("/")))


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
    to_create: dict[str, str]  # by key, `unsure` or `mailings`: a name that the server lacks
    problems: tuple[str, ...]  # none of which stops the sorting of spam
    mailings: Folder | None = None  # a kept folder
    trash: Folder | None = None  # where old digests go

    def having(self, role: Role) -> list[Folder]:
        return [folder for folder, its_role in self.roles.items() if its_role is role]

    def is_essential(self, folder: Folder) -> bool:
        """Whether a pass can decide nothing unless it can read the folder."""
        return folder in (self.inbox, self.junk)

    def name_of(self, wire_name: str) -> str:
        folder = self.find(wire_name)
        return folder.name if folder else wire_name

    def as_if_created(self) -> "Layout":
        """For a dry run and for shadow mode, which say what would go into the missing folders."""
        made = {key: Folder.named(name) for key, name in self.to_create.items()}
        return self._replace(
            unsure=made.get("unsure", self.unsure),
            mailings=made.get("mailings", self.mailings),
            to_create={},
        )

    def followed(self, choices: Choices) -> dict[str, str]:
        """By name in the config, the wire name of each folder that may be renamed."""
        found = {name: folder.wire_name for name, folder in self.filing.items()}
        if choices.mailings and self.mailings and self.mailings in self.roles:
            found[choices.mailings] = self.mailings.wire_name
        return found

    def find(self, wire_name: str) -> Folder | None:
        return next((folder for folder in self.roles if folder.wire_name == wire_name), None)
