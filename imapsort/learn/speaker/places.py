"""What the name of a host says about it."""

import contextlib
import functools
import re
from typing import NamedTuple

from imapsort.learn import lists
from imapsort.learn.speaker import brands
from imapsort.mail.domains import site
from imapsort.mail.message import Message

HOST_OF_ADDRESS = re.compile(r"@([\w-]+(?:\.[\w-]+)+)")
_HOST = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})+")


class Host(NamedTuple):
    host: str
    site: str  # empty if the host is no proper name
    name: str  # the site without its ending or hyphens
    is_open: bool  # anyone can get an address there
    is_hosted: bool  # anyone can get such a host, free
    is_known: bool
    is_abused: bool
    imitates: str  # a brand's name


@functools.lru_cache(4096)
def host_named(host: str) -> Host:
    owner = site(host) if _HOST.fullmatch(host) else ""
    label = owner.partition(".")[0]
    is_open, is_hosted = owner in lists.OPEN_PROVIDERS, f".{host}".endswith(lists.HOSTING)
    is_listed = owner in brands.WELL_KNOWN
    is_stranger = bool(owner) and not (is_listed or is_open or owner in lists.MAILERS)
    return Host(
        host,
        owner,
        label.replace("-", ""),
        is_open,
        is_hosted,
        is_known=is_listed and not is_open and not is_hosted,
        is_abused=is_stranger and host.endswith(lists.ABUSED_ENDINGS),
        imitates=_imitated(host.removesuffix(owner) + label) if is_stranger else "",
    )


def home_of(message: Message) -> Host:
    return host_named(message.sender.partition("@")[2])


def _imitated(labels: str) -> str:
    if "xn--" in labels:
        with contextlib.suppress(UnicodeError):
            labels = labels.encode().decode("idna")
    words = brands.domain_words(labels) or [""]
    brand = brands.named(words) or brands.glued(words[-1])
    if brand and brand.has_branches:
        return ""
    brand = brand or brands.disguised(labels.rpartition(".")[2])
    return brand.name if brand else ""
