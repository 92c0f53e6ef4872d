"""Who speaks: the one value that history, protection, mailings and filing go by.

A key always starts with the From address, so nothing in a name or Reply-To can claim another's:

    ann@gmail.com                  one mailbox, however it is spelled
    #@shop.example shop news       numbered addresses, or one that seems to be lent, with the party
    list@club.example>ann@a.org    an address that surely speaks for many, with the party
    service@paypal.com>            the same, where the party cannot be told
"""

import functools
import re
from typing import NamedTuple

from imapsort.learn import lists
from imapsort.learn.speaker.places import host_named
from imapsort.learn.spelling import plain, unaccented
from imapsort.mail.address import canonical
from imapsort.mail.decoding import addresses
from imapsort.mail.message import Authenticity, Message

_VIA = re.compile(r"[ (\[](?:via|vía|on behalf of|im Auftrag von|através d[eo]|tramite) ")
_ALIAS = re.compile(r"_at_\w.*@|=.*@")
_FORM = re.compile(r"(?:wordpress|www-data|(?:web|contact)?-?forms?)@")
_FORM_FIELD = re.compile(r"\w: ?([\w.+-]{1,64}@[\w.-]+)")
_NO_REPLY = re.compile(r"no.?t?.?reply")
_SERIAL = re.compile(r"(?<![^\W_])[^\W\d_]*+\d[^\W_]*")
_WORD = re.compile(r"[^\W_]+")


class Speaker(NamedTuple):
    key: str  # the same for all of one speaker's mail; "" if nobody can be named
    site: str  # the speaker's own domain; "" if strangers share it
    is_carried: bool  # a service sent it for someone else, in a template that many share

    @property
    def is_shared(self) -> bool:
        """Whether its From address surely speaks for many."""
        return ">" in self.key

    @property
    def is_whole_service(self) -> bool:
        """Whether the key stands for all who use a service, and not for one party."""
        return self.key.endswith(">")


def speaker_of(message: Message) -> Speaker:
    """Who speaks, going by the message alone. A party is whom a shared address speaks for."""
    sender, name = message.sender, message.display_name
    address, home = canonical(sender), host_named(sender.rpartition("@")[2])
    if not sender or home.is_open:
        return Speaker(address, "", is_carried=False)
    words, reply = name_words(name), reply_elsewhere(message)
    is_branded = _has_name(home.name, words)
    is_personal = not is_branded and is_named_in(address, words)
    is_mailing = bool(message.header("list-unsubscribe")) and not message.header("list-post")

    party = "" if is_personal else _party_of_shared_address(message, reply)
    if not (party or reply or is_personal or is_branded or is_mailing):
        party = _party_in_form(message)
    is_listed = home.site in lists.SERVICES or address in lists.SERVICES or _FORM.match(address)
    is_own = (is_personal and len(words) > 1) or (is_mailing and is_branded)
    if party or (is_listed and not is_own) or (_VIA.search(name) and not _ALIAS.search(address)):
        party = party or _party(reply) or _name_before_via(name)
        return Speaker(f"{address}>{party}", "", is_carried=True)

    site = own_site(sender)
    if reply and not is_personal and not (is_branded and is_mailing):
        # A forwarder, a contact form or an unlisted service; or a platform's publisher.
        party = (own_site(reply) or " ".join(words)) if is_mailing else _party(reply)
        key = f"{_numbered(address, message)} {party}".strip()
        return Speaker(key, "", is_carried=not is_mailing)
    key = address if is_personal and not is_mailing else _numbered(address, message)
    if key != address and is_mailing and is_branded and site:
        key = f"#@{site} {' '.join(words)}"  # news-1@ and offers-2@ are one publisher
    is_lent = _NO_REPLY.search(address) and not (site and is_mailing)
    if not is_branded and (key != address or is_lent):
        key = " ".join([key, *words]) if words else address
    return Speaker(key, site, is_carried=False)


@functools.lru_cache(4096)
def own_site(address: str) -> str:
    """The domain that only the address's owner can write from, or "" if strangers share it."""
    home = host_named(address.rpartition("@")[2])
    is_platform = any(home.site in each for each in (lists.MAILERS, lists.ALIAS_SERVICES))
    if home.is_open or is_platform or _ALIAS.search(address):
        return ""
    if home.is_hosted:
        return home.host if f".{home.host}" not in lists.HOSTING else ""
    return "" if home.site in lists.SERVICES else home.site


def reply_elsewhere(message: Message) -> str:
    """The Reply-To address if it is another party's: no helpdesk of the sender's, and no list."""
    reply = next(iter(addresses(message.header("reply-to"))), "")
    if not reply or canonical(reply) == canonical(message.sender):
        return ""
    home, other = (host_named(each.rpartition("@")[2]) for each in (message.sender, reply))
    is_own = not home.is_open and (other.site == home.site or _has_name(home.name, [reply]))
    recipients = " ".join(map(message.header, ("list-post", "to", "cc"))).lower()
    is_list = reply in recipients and bool(message.list_id or message.header("list-post"))
    return "" if is_own or is_list or other.site in lists.MAILERS else reply


def name_words(name: str) -> list[str]:
    return _WORD.findall(unaccented(plain(name)).casefold())


def is_named_in(address: str, words: list[str]) -> bool:
    """Whether the part before the @ is made of a name's words, or of its initials."""
    local = "".join(name_words(address.rpartition("@")[0])).rstrip("0123456789")
    proper = [word for word in words if word not in lists.SERVICE_WORDS]
    initials = "".join(word[0] for word in proper)
    is_initials = len(initials) > 1 and local in (initials, initials[0] + initials[-1])
    return is_initials or any(word[:5] in local for word in proper if len(word) > 2)


def _has_name(label: str, words: list[str]) -> bool:
    """Whether words have a domain's name in them, or are most of it."""
    joined = "".join(words).replace("-", "")
    is_most = 2 * len(joined) > len(label) and joined in label
    return bool(label) and (label in words or (len(label) > 3 and label in joined) or is_most)


def _party_of_shared_address(message: Message, reply: str) -> str:
    """The author, if a list or group has put its own address in From."""
    posts_to = message.header("list-post").lower()
    is_to_itself = reply and message.sender in addresses(message.header("to"))
    is_group = message.sender in posts_to or is_to_itself or "reply+" in posts_to
    name = message.display_name
    return (_party(reply) or _name_before_via(name) or _spaced(name)) if is_group else ""


def _party_in_form(message: Message) -> str:
    """The visitor's address, if the text begins like a filled-in form."""
    found = _FORM_FIELD.search(message.text[:200].lower())
    is_visitor = found and found[1] not in f"{message.sender} {message.header('to').lower()}"
    return found[1] if found and is_visitor and not message.references else ""


def _party(reply: str) -> str:
    """A firm's Reply-To may be numbered for each message."""
    local, at, domain = canonical(reply).rpartition("@")
    return f"{_SERIAL.sub('#', local) if own_site(reply) else local}{at}{domain}"


def _name_before_via(name: str) -> str:
    via = _VIA.search(name)
    return _spaced(name[: via.start()]) if via else ""


def _spaced(name: str) -> str:
    return " ".join(name_words(name))


def _numbered(address: str, message: Message) -> str:
    """With # for each serial number left of the site, if the domain vouches for the address."""
    if message.authenticity is not Authenticity.AUTHENTIC or _ALIAS.search(address):
        return address
    host = message.sender.rpartition("@")[2]
    ending = canonical(host if host_named(host).is_hosted else host_named(host).site)
    return _SERIAL.sub("#", address.removesuffix(ending)) + ending
