"""The keys that are off unless set: in an account, or at the top level for every account."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from imapsort.config.section import ConfigSection
from imapsort.config.settings import Account
from imapsort.rules.facts import DAY, HOUR, WEEK

T = TypeVar("T")

_FOLDER_KEYS = ("unsure", "mailings", "file_into")
KEYS = (*_FOLDER_KEYS, "digest", "digest_at", "mode", "mark_read", "contacts", "share", "rescue")
DIGEST_SECONDS = {"daily": DAY, "weekly": WEEK, "off": None}


def with_features(account: Account, top: ConfigSection, own: ConfigSection) -> Account:
    def setting(key: str, read: Callable[[ConfigSection, str], T]) -> T | None:
        value = None
        # Both are read, so that a mistake at the top shows even if every account overrides it.
        for section in (top, own):
            if section.switches_off(key) and key != "mode":  # `mode: off` would sort for real
                value = None
            elif section.has(key):
                value = read(section, key)
        return value

    return account._replace(
        folders=account.folders._replace(
            unsure=setting("unsure", _folder),
            mailings=setting("mailings", _folder),
            file_into=setting("file_into", _folders) or (),
        ),
        digest_every=setting("digest", _digest_seconds),
        digest_at=setting("digest_at", _time_of_day),
        digest_to=None if own.switches_off("digest_to") else own.text("digest_to") or None,
        notify=top.optional_command("notify"),
        heartbeat=top.optional_command("heartbeat"),
        shadow=setting("mode", _mode) == "shadow",
        mark_read=setting("mark_read", ConfigSection.flag) or False,
        rescue=setting("rescue", ConfigSection.flag) or False,
        contacts=setting("contacts", _address_book),
        share=setting("share", ConfigSection.text) or None,
    )


def _folder(section: ConfigSection, key: str) -> str | None:
    return section.name_of(key, f"a folder's name, such as {key.title()}") or None


def _folders(section: ConfigSection, key: str) -> tuple[str, ...]:
    if section.is_scalar(key):
        section.name_of(key, "a list of folders, such as [Receipts, Travel]")
    return tuple(dict.fromkeys(filter(None, section.texts(key))))


def _digest_seconds(section: ConfigSection, key: str) -> int | None:
    return DIGEST_SECONDS[section.choice(key, DIGEST_SECONDS, "off")]


def _time_of_day(section: ConfigSection, key: str) -> int:
    """In seconds after midnight."""
    found = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", section.text(key) or "")
    if not found:
        raise section.error(key, f"`{key}` must be a time from 00:00 to 23:59, such as 07:00")
    return int(found[1]) * HOUR + int(found[2]) * 60


def _mode(section: ConfigSection, key: str) -> str:
    return section.choice(key, ("shadow", "live"), "live")


def _address_book(section: ConfigSection, key: str) -> Path | None:
    section.name_of(key, "the path of a vCard or CSV file, or of a folder of them")
    return section.path(key)
