"""Giving each folder its role, by its flags, its name and the config."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from imapsort.errors import ImapsortError
from imapsort.rules import folder_names as names
from imapsort.rules.folders import BRIDGE_FOLDERS, Choices, Folder, Layout, Role

# What follows when the folder that a key names cannot be used.
STAYING = {
    "unsure": "Close calls stay in INBOX.",
    "mailings": "Mailings stay in INBOX.",
    "file_into": "Nothing is filed there.",
}

_IGNORED_FLAGS = frozenset(
    ["\\drafts", "\\all", "\\flagged", "\\important", "\\scheduled", "\\snoozed"]
)
_SUSPECT = re.compile(r"\b(junk|spam|phishing|virus|infected|quarant\w+)(?![a-z])")
_NOT_SPAM = re.compile(r"(not?|non|kein|pas de)[ _-]?(junk|spam)")
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_BY_FLAG_OR_NAME = (
    (Role.JUNK, "\\junk", names.JUNK),
    (Role.SENT, "\\sent", names.SENT),
    (Role.TRASH, "\\trash", names.TRASH),
)


def assign_roles(
    folders: Sequence[Folder], choices: Choices, last_known: Mapping[str, str] | None = None
) -> Layout:
    """Raises ImapsortError unless there is one definite Junk folder.

    `last_known` has the wire name that each name in `file_into` or `mailings` stands for.
    """
    roles = {folder: _discovered_role(folder) for folder in folders}
    special = {folder for folder, role in roles.items() if _is_special(folder, role)}
    _ignore_descendants(roles)
    for name in choices.ignore:
        roles.update(dict.fromkeys(_at_or_under(name, folders), Role.IGNORED))
    for name in choices.keep:
        roles.update(dict.fromkeys(_matching(name, folders), Role.KEPT))
    for role, chosen in (Role.SENT, choices.sent), (Role.TRASH, choices.trash):
        if chosen:
            roles[_named(chosen, role, folders)] = role

    inbox = next((each for each in folders if _is_inbox(each)), Folder("INBOX", "INBOX", ()))
    junk = _named(choices.junk, Role.JUNK, folders) if choices.junk else _definite_junk(roles)
    if junk == inbox:
        raise ImapsortError("The `junk` key names INBOX; set it to the folder that spam goes to.")
    for folder, role in roles.items():
        if (
            role is Role.JUNK
            and "\\junk" not in folder.flags
            and _top_name(folder) in names.AMBIGUOUS
        ):
            roles[folder] = Role.IGNORED
    roles |= {inbox: Role.INBOX, junk: Role.JUNK}

    taken = special | {
        each for each, role in roles.items() if role not in (Role.KEPT, Role.IGNORED)
    }
    trashes = _matching(choices.trash, folders) if choices.trash else folders
    trash = min(
        (each for each in trashes if roles[each] is Role.TRASH),
        key=lambda each: "\\trash" not in each.flags,
        default=None,
    )
    layout = Layout(inbox, junk, roles, None, {}, {}, (), trash=trash)
    return _with_targets(layout, choices, taken, last_known)


def _with_targets(
    layout: Layout, choices: Choices, taken: set[Folder], last_known: Mapping[str, str] | None
) -> Layout:
    """Adds the folders that `unsure`, `mailings` and `file_into` name. None may be `taken`."""
    roles = dict(layout.roles)
    problems: list[str] = []
    to_create: dict[str, str] = {}

    def claim(key: str, name: str | None, role: Role) -> Folder | None:
        if not name:
            return None
        found = _matching(name, list(roles))
        if role is Role.KEPT and not found:
            found = [each for each in roles if each.wire_name == (last_known or {}).get(name)]
        if len(found) > 1:
            cause = f"which could be any of {_listed(found)}; write it exactly"
        elif role is Role.KEPT and _fold(name) == _fold(choices.unsure or ""):
            cause = "which is the unsure folder; name another"
        elif taken.intersection(found) or (not found and _would_be_special(name, layout.junk)):
            cause = "which is INBOX, Junk, Trash, Sent, Drafts or the like; name one of your own"
        elif found:
            roles[found[0]] = role
            taken.update(found if role is Role.UNSURE else ())
            return found[0]
        elif key != "file_into":
            to_create[key] = name
            return None
        elif name == choices.mailings:  # which is about to be made
            return None
        else:
            cause = "which the server does not have; create it, or correct the name"
        problems.append(f"`{key}` names '{name}', {cause}. {STAYING[key]}")
        return None

    unsure = claim("unsure", choices.unsure, Role.UNSURE)
    mailings = claim("mailings", choices.mailings, Role.KEPT)
    filing = {name: it for name in choices.file_into if (it := claim("file_into", name, Role.KEPT))}
    return layout._replace(
        roles=roles,
        unsure=unsure,
        mailings=mailings,
        filing=filing,
        to_create=to_create,
        problems=tuple(problems),
    )


def _would_be_special(name: str, junk: Folder) -> bool:
    """Whether a new folder of this name would be taken for Junk, Sent, Trash or Drafts."""
    folder = Folder.named(name)
    if _top_name(folder) in names.AMBIGUOUS and "\\junk" in junk.flags:
        return False
    role = _discovered_role(folder)
    return role not in (Role.KEPT, Role.IGNORED) or _is_special(folder, role)


def _is_special(folder: Folder, role: Role) -> bool:
    """Such a folder is no place to put mail, though it has no role."""
    is_drafts = _top_name(folder) in names.DRAFTS
    return folder.all_mail or (
        role is Role.IGNORED and bool(is_drafts or folder.flags & _IGNORED_FLAGS)
    )


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _is_inbox(folder: Folder) -> bool:
    return folder.wire_name.upper() == "INBOX"


def _top_name(folder: Folder) -> str:
    """The name of a top-level folder, counting those directly under INBOX or [Gmail]."""
    *parents, name = folder.path or ("",)
    under = _fold("/".join(parents))
    return _fold(name) if under in ("", "inbox", "[gmail]", "[google mail]") else ""


def _discovered_role(folder: Folder) -> Role:
    if _is_inbox(folder):
        return Role.INBOX
    if folder.all_mail:
        return Role.KEPT
    if folder.shared or folder.flags & _IGNORED_FLAGS:
        return Role.IGNORED
    for role, flag, _ in _BY_FLAG_OR_NAME:
        if flag in folder.flags:
            return role
    for role, _, its_names in _BY_FLAG_OR_NAME:
        if _top_name(folder) in its_names:
            return role
    levels = [_fold(level) for level in folder.path]
    suspect = any(
        level in names.JUNK or _SUSPECT.search(_fold(_WORD_BREAK.sub(" ", as_typed)))
        for level, as_typed in zip(levels, folder.path, strict=True)
        if not _NOT_SPAM.fullmatch(level)
    )
    built_in = _top_name(folder) in names.IGNORED or levels[0] in names.IGNORED
    return Role.IGNORED if suspect or built_in else Role.KEPT


def _ignore_descendants(roles: dict[Folder, Role]) -> None:
    """What lies under Junk, Sent or Trash was not kept; deleted folders end up there."""
    parents = [each for each, role in roles.items() if role in (Role.JUNK, Role.SENT, Role.TRASH)]
    for folder, role in roles.items():
        if role is Role.KEPT and any(folder.path[: len(it.path)] == it.path for it in parents):
            roles[folder] = Role.IGNORED


def _matching(name: str, folders: Sequence[Folder]) -> list[Folder]:
    """By exact name; else in any letter case, with or without the server's prefix."""
    exact = [each for each in folders if name in (each.name, each.wire_name)]
    loose = _fold(name.strip("/"))
    return (
        exact
        or [each for each in folders if loose in (_fold(each.name), _fold("/".join(each.path)))]
        or [each for each in folders if _fold(each.name) == _fold(f"{BRIDGE_FOLDERS}/{loose}")]
    )


def _at_or_under(name: str, folders: Sequence[Folder]) -> list[Folder]:
    """The parent may hold only folders, and then it is not in the list itself."""
    paths = {each.path for each in _matching(name, folders)} or {
        each.path[:depth]
        for each in folders
        for depth in range(1, len(each.path))
        if _fold(name) in (_fold(joint.join(each.path[:depth])) for joint in "/.")
    }
    return [each for each in folders if any(each.path[: len(path)] == path for path in paths)]


def unmatched(choices: Choices, folders: Sequence[Folder]) -> list[str]:
    """The names in `keep` and `ignore` that no folder has."""
    return [name for name in choices.keep if not _matching(name, folders)] + [
        name for name in choices.ignore if not _at_or_under(name, folders)
    ]


def _named(name: str, role: Role, folders: Sequence[Folder]) -> Folder:
    found = _matching(name, folders)
    if len(found) != 1:
        raise ImapsortError(
            f"The server has no folder '{name}'; create it, or set `{role}` in the config to one "
            f"of: {_listed(folders)}."
        )
    return found[0]


def _definite_junk(roles: dict[Folder, Role]) -> Folder:
    candidates = [folder for folder, role in roles.items() if role is Role.JUNK]
    if flagged := [folder for folder in candidates if "\\junk" in folder.flags]:
        ranks = {name: rank for rank, name in enumerate(names.JUNK)}
        return min(flagged, key=lambda each: (ranks.get(_top_name(each), len(ranks)), each.name))
    if len(candidates) > 1:
        raise ImapsortError(
            f"Several folders could be the Junk folder ({_listed(candidates)}); "
            "set `junk` in the config to the one that you use."
        )
    if not candidates:
        raise ImapsortError(
            "The server has no Junk folder; create one in your mail client, or set `junk` in the "
            f"config to one of: {_listed(list(roles))}."
        )
    return candidates[0]


def _listed(folders: Sequence[Folder]) -> str:
    listed = sorted(folder.name for folder in folders)
    return ", ".join(listed[:15]) + (" and more" if len(listed) > 15 else "")
