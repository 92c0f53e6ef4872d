"""The settings. `reader.load` makes them from the YAML file."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from imapsort.errors import UsageError
from imapsort.learn.classifiers import Caution, Recipe
from imapsort.rules.folders import Choices
from imapsort.rules.senders import Lists

TIMEOUT, CHECK_EVERY = 30, 60  # seconds, unless the config says otherwise


class OAuth(NamedTuple):
    """Either a `token_command`, or a client whose grant `imapsort login` stores."""

    token_command: str | None = None
    client_id: str = ""
    client_secret: str | None = None
    token_url: str = ""
    device_url: str | None = None
    authorize_url: str | None = None
    scope: str | None = None


class Account(NamedTuple):
    name: str
    host: str
    username: str
    database: Path
    config_folder: Path
    port: int = 993
    security: str = "tls"
    ca_file: Path | None = None
    password_env: str | None = None
    password_command: str | None = None
    password_file: Path | None = None
    oauth: OAuth | None = None
    folders: Choices = Choices()
    lists: Lists = Lists()
    recipe: Recipe = Recipe()
    caution: Caution = Caution.BALANCED
    timeout: int = TIMEOUT
    check_every: int = CHECK_EVERY
    shadow: bool = False
    mark_read: bool = False
    rescue: bool = False
    digest_every: int | None = None  # seconds
    digest_at: int | None = None  # seconds after local midnight
    digest_to: str | None = None  # another account's name
    notify: str | None = None
    heartbeat: str | None = None
    contacts: Path | None = None
    share: str | None = None
    config_file: Path | None = None
    shares_with: tuple["Account", ...] = ()  # the others in its `share` group
    recipient: "Account | None" = None  # the one that `digest_to` names
    dependants: tuple["Account", ...] = ()  # those whose `digest_to` names this one
    # The name and identity of each other account in its config.
    others: frozenset[tuple[str, str]] = frozenset()

    @property
    def mailbox(self) -> str:
        """Stored secrets are named by this."""
        return f"{self.username} at {self.host}"

    @property
    def identity(self) -> str:
        """Servers take a login in any letter case, and a host's final dot changes nothing."""
        return self.mailbox.casefold().removesuffix(".")

    def has_settings_of(self, other: "Account | None") -> bool:
        """Whether the two are equal, but for the unrelated accounts that their configs list."""
        return other is not None and self._without_others() == other._without_others()

    def _without_others(self) -> "Account":
        return self._replace(
            others=frozenset(),
            shares_with=tuple(each._without_others() for each in self.shares_with),
            recipient=self.recipient and self.recipient._without_others(),
            dependants=tuple(each._without_others() for each in self.dependants),
        )

    def is_same_mailbox(self, other: "Account") -> bool:
        """IMAP's two ports lead to one server. Other ports may be tunnels to different ones."""
        same_server = self.port == other.port or {self.port, other.port} == {143, 993}
        return same_server and self.identity == other.identity


class Config(NamedTuple):
    path: Path
    accounts: tuple[Account, ...]

    def select(self, name: str | None) -> tuple[Account, ...]:
        chosen = tuple(account for account in self.accounts if name in (None, account.name))
        if not chosen:
            names = ", ".join(account.name for account in self.accounts)
            raise UsageError(f"{self.path} has no account '{name}'; choose one of: {names}.")
        return chosen


def locate(given: str | None) -> Path:
    if path := given or os.environ.get("IMAPSORT_CONFIG"):
        return Path(os.path.expanduser(path)).absolute()
    return _user_folder("config", "~/.config") / "config.yaml"


def default_database() -> Path:
    return _user_folder("data", "~/.local/share") / "state.sqlite3"


def _user_folder(kind: str, usual_on_linux: str) -> Path:
    # Importing platformdirs takes longer than parsing the config, so the plain case is here.
    base = os.environ.get(f"XDG_{kind.upper()}_HOME") or os.path.expanduser(usual_on_linux)
    if sys.platform == "linux" and os.path.isabs(base):
        return Path(base, "imapsort")
    import platformdirs

    find = platformdirs.user_config_path if kind == "config" else platformdirs.user_data_path
    return find("imapsort")
