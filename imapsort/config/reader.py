"""The config file's keys, defaults and checks."""

import os
import re
from pathlib import Path

from imapsort.config import features
from imapsort.config.document import MAX_BYTES, compose
from imapsort.config.section import ConfigSection
from imapsort.config.settings import CHECK_EVERY, TIMEOUT, Account, Config, OAuth, default_database
from imapsort.errors import UsageError
from imapsort.learn import classifiers
from imapsort.learn.classifiers import Caution, Recipe
from imapsort.rules.folders import Choices
from imapsort.rules.senders import Lists

SECRET_KEYS = ("password_env", "password_command", "password_file", "oauth")
CLASSIC_KEYS = ("smoothing", "stop_words", "tokenizer")
_SERVER_KEYS = ("host", "port", "security", "ca_file", "username", "timeout", "check_every")
_FOLDER_KEYS = ("junk", "sent", "trash", "keep", "ignore")
_SHARED_KEYS = ("caution", "allow", "block", *features.KEYS)  # at the top level, or in an account
_HOOK_KEYS = ("notify", "heartbeat")
TOP_KEYS = ("database", "classifier", *CLASSIC_KEYS, *_SHARED_KEYS, *_HOOK_KEYS, "accounts")
ACCOUNT_KEYS = ("name", *_SERVER_KEYS, *SECRET_KEYS, *_FOLDER_KEYS, *_SHARED_KEYS, "digest_to")
MAX_ACCOUNTS = 500

_SENDER = re.compile(r"(?:[^\s@<>,*]+@)?[\w-]+(?:\.[\w-]+)*")
_HOST = re.compile(r"[\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise UsageError(
            f"There is no config at {path}; run `imapsort setup`, or name one with --config."
        ) from None
    except OSError as error:
        raise UsageError(f"Cannot read {path} ({error.strerror}); check the path.") from None


def load(path: Path) -> Config:
    return parse(read_bytes(path), path)


def parse(data: bytes, path: Path) -> Config:
    if accounts := accounts_in(data, path):
        return Config(path, accounts)
    raise UsageError(f"{path} has no account; run `imapsort setup` to add one.")


def sections(data: bytes | str, path: Path) -> list[ConfigSection]:
    """The top level, and then each account. An empty file has neither."""
    root = compose(data, path)
    if root is None or root.value == "":
        return []
    top = ConfigSection(root, path, "the config", TOP_KEYS)
    return [top, *top.sections("accounts", "an account", ACCOUNT_KEYS)]


def accounts_in(data: bytes, path: Path) -> tuple[Account, ...]:
    if not (found := sections(data, path)):
        return ()
    top, *own_sections = found
    if len(own_sections) > MAX_ACCOUNTS:
        raise top.error("accounts", f"there are over {MAX_ACCOUNTS} accounts; split the config")
    database = top.path("database") or default_database()
    config_file = Path(os.path.realpath(path))
    recipe = _recipe(top)
    usual = Lists(allow=senders(top, "allow"), block=senders(top, "block"))
    accounts: list[Account] = []
    for section in own_sections:
        account = _account(section, top, database, path.parent)
        lists = Lists(
            allow=usual.allow | senders(section, "allow"),
            block=usual.block | senders(section, "block"),
        )
        account = account._replace(config_file=config_file, recipe=recipe, lists=lists)
        account = features.with_features(account, top, section)
        for other in accounts:
            if other.name == account.name:
                raise section.error("name", f"the `name` '{other.name}' is repeated; change one")
            if other.is_same_mailbox(account):
                # Each would take the other's moves for the user's.
                raise section.error(
                    "username", f"this mailbox is already set up, as '{other.name}'; keep one"
                )
        accounts.append(account)
    for account, section in zip(accounts, own_sections, strict=True):
        others = [each.name for each in accounts if each is not account]
        if account.digest_to and account.digest_to not in others:
            cure = f"use one of: {', '.join(others)}" if others else "remove it, or add one"
            raise section.error(
                "digest_to", f"'{account.digest_to}' in `digest_to` is no other account; {cure}"
            )
    return _acquainted(accounts)


def _acquainted(accounts: list[Account]) -> tuple[Account, ...]:
    """Each with the others' names, and with those that `share` or `digest_to` ties to it."""
    listed = frozenset((account.name, account.identity) for account in accounts)
    named = [each._replace(others=listed - {(each.name, each.identity)}) for each in accounts]

    def partners(account: Account) -> tuple[Account, ...]:
        return tuple(each for each in named if each.share == account.share and each is not account)

    return tuple(
        account._replace(
            shares_with=partners(account) if account.share else (),
            recipient=next((each for each in named if each.name == account.digest_to), None),
            dependants=tuple(each for each in named if each.digest_to == account.name),
        )
        for account in named
    )


def _account(
    section: ConfigSection, top: ConfigSection, database: Path, config_folder: Path
) -> Account:
    sources = [key for key in SECRET_KEYS if section.has(key)]
    if len(sources) > 1:
        raise section.error(sources[1], f"`{sources[0]}` and `{sources[1]}` are both set; keep one")
    host = section.required("host").lower()
    if not _HOST.fullmatch(host):
        raise section.error("host", "`host` must be a bare host name; a port goes in `port`")
    security = section.choice("security", ("tls", "starttls"), "tls")
    usual_caution = top.choice("caution", list(Caution), Caution.BALANCED)
    return Account(
        name=section.required("name"),
        host=host,
        username=section.required("username"),
        database=database,
        config_folder=config_folder,
        port=section.number("port", 993 if security == "tls" else 143, 65535),
        security=security,
        ca_file=section.path("ca_file"),
        password_env=section.text("password_env"),
        password_command=section.command("password_command"),
        password_file=section.path("password_file"),
        oauth=_oauth(section),
        folders=Choices(
            junk=section.text("junk"),
            sent=section.text("sent"),
            trash=section.text("trash"),
            keep=section.texts("keep"),
            ignore=section.texts("ignore"),
        ),
        caution=Caution(section.choice("caution", list(Caution), usual_caution)),
        timeout=section.number("timeout", TIMEOUT, 3600),
        # Servers may drop an IDLE after half an hour (RFC 2177).
        check_every=section.number("check_every", CHECK_EVERY, 1500),
    )


def _recipe(top: ConfigSection) -> Recipe:
    name = top.choice("classifier", classifiers.NAMES, Recipe().name)
    if name == Recipe().name and (key := next(filter(top.has, CLASSIC_KEYS), None)):
        classics = ", ".join(each for each in classifiers.NAMES if each != name)
        raise top.error(
            key,
            f"`{key}` does nothing for the default classifier; remove it, "
            f"or set `classifier` to one of: {classics}",
        )
    tokenizer = (top.text("tokenizer") or Recipe().tokenizer).lower()
    if not classifiers.is_tokenizer(tokenizer):
        raise top.error("tokenizer", "`tokenizer` must be words, or chars:N with N from 1 to 9")
    # `stop_words: the, and` is one piece of text to YAML.
    stop_words = " ".join(top.texts("stop_words")).lower().replace(",", " ").split()
    smoothing = top.positive("smoothing", Recipe().smoothing)
    return Recipe(name, smoothing, frozenset(stop_words), tokenizer)


def sender_name(typed: str) -> str:
    """`*@Shop.example` and `.shop.example` both mean `shop.example`."""
    return re.sub(r"^\*?[@.]", "", typed.lower())


def is_sender(name: str) -> bool:
    return _SENDER.fullmatch(name) is not None


def senders(section: ConfigSection, key: str) -> frozenset[str]:
    names = [sender_name(typed) for typed in section.texts(key)]
    for name in names:
        if not is_sender(name):
            raise section.error(
                key, f"'{name}' in `{key}` is no address or domain; give one to each list item"
            )
    return frozenset(names)


def _oauth(account: ConfigSection) -> OAuth | None:
    if not account.has("oauth"):
        return None
    from imapsort.config import oauth  # most accounts have a password

    return oauth.read(account.section("oauth", oauth.KEYS))
