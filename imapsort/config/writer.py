"""Edits to a config's bytes. Each is read back, and refused unless it says what was meant."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import yaml

from imapsort.config import reader, splicing
from imapsort.config.document import compose, encoding_of
from imapsort.config.settings import Account
from imapsort.errors import UsageError


def with_account(data: bytes, path: Path, account: Mapping[str, object]) -> bytes:
    """The config with the account added after the others."""
    before = reader.accounts_in(data, path)

    def edit(text: str) -> str:
        root = _root(text, path)
        if not (found := splicing.entry(root, "accounts")):
            return splicing.with_key(text, root, "accounts", [account])
        if root and (before or splicing.is_flow(root)):
            return _with_items(text, *found, [account])
        return splicing.with_block_list(text, *found, [account])

    after = _edited(data, edit)
    if _settings(reader.accounts_in(after, path)[:-1]) != _settings(before):
        raise _cannot_edit(path)
    return after


def without_account(data: bytes, path: Path, name: str) -> bytes:
    config = reader.parse(data, path)
    before = config.accounts
    position = before.index(config.select(name)[0])
    if dependants := ", ".join(each.name for each in before[position].dependants):
        raise UsageError(
            f"'{name}' is the `digest_to` of {dependants}; change that in {path}, or remove "
            "those first."
        )

    def edit(text: str) -> str:
        text = _detached(text, path, lambda root: [_mappings(root, path)[position + 1]])
        accounts = _account_list(_root(text, path), path)
        return splicing.without_items(text, accounts, [accounts.value[position]])

    return _checked(data, path, edit, before[:position] + before[position + 1 :])


def with_senders(
    data: bytes, path: Path, key: str, names: Sequence[str], only: str | None, *, listed: bool
) -> bytes:
    """Puts the names on the list `key`, or takes them off, for one account or for all."""
    config = reader.parse(data, path)
    chosen = {account.name for account in config.select(only)}
    top = reader.sections(data, path)[0]
    at_top = reader.senders(top, key)
    if not listed:
        at_top -= set(names)
    elif only is None:
        at_top |= set(names)
    change = frozenset.union if listed else frozenset.difference
    meant = [
        each._replace(lists=each.lists._replace(**{key: change(getattr(each.lists, key), names)}))
        if each.name in chosen
        else each
        for each in config.accounts
    ]

    def edit(text: str) -> str:
        # From the top down, since a change may reach the accounts below through an anchor or the
        # top level. Each is then read again, and corrected if it has other names than it should.
        wanted = [at_top, *(getattr(account.lists, key) for account in meant)]
        for position, whole in enumerate(wanted):
            now = reader.senders(reader.sections(text, path)[position], key)
            missing = whole - now - (at_top if position else set())
            if missing or now - whole:
                text = _with_list(text, path, position, key, sorted(missing), now - whole)
        return text

    return _checked(data, path, edit, meant)


def with_mode(data: bytes, path: Path, mode: str, only: str | None) -> bytes:
    """Sets `mode` for one account, or at the top level and in each account that differs."""
    config = reader.parse(data, path)
    chosen = {account.name for account in config.select(only)}
    meant = [
        each._replace(shadow=mode == "shadow") if each.name in chosen else each
        for each in config.accounts
    ]

    def with_word(text: str, position: int, word: str) -> str:
        def old_value(root: yaml.Node) -> list[yaml.Node]:
            return list(splicing.entry(_mappings(root, path)[position], "mode") or ())[1:]

        text = _detached(text, path, old_value)
        return splicing.with_word(text, _mappings(_root(text, path), path)[position], "mode", word)

    def edit(text: str) -> str:
        at_top = (reader.sections(text, path)[0].text("mode") or "live").lower()
        if only is None and at_top != mode:
            text = with_word(text, 0, mode)
        # From the top down, since an account may inherit a change through an anchor above it.
        for index, account in enumerate(meant):
            if reader.accounts_in(text.encode(), path)[index].shadow != account.shadow:
                text = with_word(text, index + 1, "shadow" if account.shadow else "live")
        return text

    return _checked(data, path, edit, meant)


def _with_list(
    text: str, path: Path, position: int, key: str, added: list[str], dropped: frozenset[str]
) -> str:
    def is_dropped(node: yaml.Node) -> bool:
        return reader.sender_name(splicing.plain(node).strip()) in dropped

    def doomed(root: yaml.Node | None) -> list[yaml.Node]:
        if not (found := splicing.entry(_mappings(root, path)[position], key)):
            return []
        if isinstance(found[1], yaml.SequenceNode):
            return list(filter(is_dropped, found[1].value))
        return [found[1]]

    text = _detached(text, path, doomed)
    typed = reader.sections(text, path)[position].texts(key)
    kept = [name for name in typed if reader.sender_name(name) not in dropped]
    root = _root(text, path)
    mapping = _mappings(root, path)[position]
    if not (found := splicing.entry(mapping, key)):
        return splicing.with_key(text, mapping, key, kept + added)
    if not isinstance(found[1], yaml.SequenceNode):
        if not typed and not splicing.is_flow(mapping):
            return splicing.with_block_list(text, *found, added)
        return splicing.with_flow_list(text, found[1], kept + added)
    if added:  # first, so that the list is never empty in between
        text = splicing.with_items(text, *found, added)
        return _with_list(text, path, position, key, [], dropped) if dropped else text
    return splicing.without_items(text, found[1], doomed(root))


def _with_items(text: str, key: yaml.Node, value: yaml.Node, items: Sequence[object]) -> str:
    if isinstance(value, yaml.SequenceNode):
        return splicing.with_items(text, key, value, items)
    return splicing.with_flow_list(text, value, items)


def _root(text: str, path: Path) -> yaml.Node | None:
    root = compose(text, path, keep_aliases=True)
    return root if isinstance(root, yaml.MappingNode) else None


def _account_list(root: yaml.Node | None, path: Path) -> yaml.Node:
    found = splicing.entry(root, "accounts")
    if not found or not isinstance(found[1], yaml.SequenceNode):
        raise _cannot_edit(path)
    return found[1]


def _mappings(root: yaml.Node | None, path: Path) -> list[yaml.Node]:
    """The top level and then each account, as in `reader.sections`."""
    return [root, *_account_list(root, path).value] if root else []


def _detached(text: str, path: Path, doomed: Callable[[yaml.Node], list[yaml.Node]]) -> str:
    """The text with no alias left for the nodes that are about to be removed."""
    root = _root(text, path)
    return splicing.with_aliases_spelled_out(text, root, doomed(root)) if root else text


def _edited(data: bytes, edit: Callable[[str], str]) -> bytes:
    encoding = encoding_of(data)
    text = data.decode(encoding)
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    return (mark + edit(text.removeprefix(mark))).encode(encoding)


def _checked(
    data: bytes, path: Path, edit: Callable[[str], str], meant: Sequence[Account]
) -> bytes:
    try:
        after = _edited(data, edit)
        if _settings(reader.accounts_in(after, path)) == _settings(meant):
            return after
    except UsageError:
        pass  # its line numbers are those of a text that the user never saw
    raise _cannot_edit(path)


def _settings(accounts: Iterable[Account]) -> list[Account]:
    return [
        each._replace(shares_with=(), recipient=None, dependants=(), others=frozenset())
        for each in accounts
    ]


def _cannot_edit(path: Path) -> UsageError:
    return UsageError(
        f"Cannot change {path} safely as it is written, so it is as it was; edit it yourself."
    )
