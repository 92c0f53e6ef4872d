"""One spelling for each mailbox."""

_GMAIL = ("gmail.com", "googlemail.com")


def canonical(address: str) -> str:
    """A lower-case address without its +tag or Gmail's dots, and with its domain as people type it.

    A tag with `=` stays, since that is how alias services write the original sender.
    """
    local, at, domain = address.rpartition("@")
    if "=" not in local:
        local = local.partition("+")[0] or local
    if at and domain in _GMAIL:
        return f"{local.replace('.', '')}@{_GMAIL[0]}"
    return f"{local}{at}{from_punycode(domain)}"


def from_punycode(domain: str) -> str:
    return ".".join(map(_decoded, domain.split("."))) if "xn--" in domain else domain


def _decoded(label: str) -> str:
    """Not by the `idna` codec, which refuses a name with ß."""
    try:
        plain = label[4:].encode().decode("punycode") if label.startswith("xn--") else label
    except UnicodeError:
        return label
    return label if plain.isascii() else plain  # or xn--bank- would pass for bank
