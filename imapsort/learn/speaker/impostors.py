"""Mail that poses as someone whom the user knows.

Known people are filed under cues, so that a message is compared with only a few of them.
"""

import functools
import re
from typing import NamedTuple

from imapsort.learn import lists
from imapsort.learn.speaker.identity import is_named_in, name_words, own_site, speaker_of
from imapsort.learn.speaker.places import host_named
from imapsort.mail.address import canonical, from_punycode
from imapsort.mail.decoding import addresses
from imapsort.mail.message import Authenticity, Message

# How every impostor's reason begins.
POSING = ("poses as", "may pose as")
SITES_COMPARED = 50

# Shorter domains differ by a letter through chance: beside the person's name, and without it.
_SHORTEST_WITH_NAME, _SHORTEST_ALONE = 4, 6
_AFTER_NAME = re.compile(r"[(\[<|/]| [-–—@] | (?:at|from|via) ")
_TITLES = frozenset("ceo cfo dr ing jr md miss mr mrs ms phd prof sir sr".split())
_AUTOMATIC = re.compile(r"(?:reply|notif|invit|messag|updates|alert|daemon)[^@]*@")
_SPELLED_UMLAUT = re.compile("([aou])e")
_SHAPES = str.maketrans("i105", "llos")


class Impostor(NamedTuple):
    is_sure: bool
    reason: str  # whom it poses as, and that person's usual address
    may_be_namesake: bool = True  # or the person themselves


class Person(NamedTuple):
    name: str
    address: str

    def posed_as(self, how: str, *, is_sure: bool = False) -> Impostor:
        is_named = self.name and "@" not in self.name
        whom = f"{self.name} (usually {self.address})" if is_named else self.address
        return Impostor(is_sure, f"{POSING[not is_sure]} {whom}: {how}")


@functools.lru_cache(4096)
def name_cue(person: Person) -> str:
    """The same for "Dr Ann M. Lee", "Lee, Ann", "Ann Lee | Loom" and a bare ann.lee@."""
    name = person.name if "@" not in person.name else ""
    name = _AFTER_NAME.split(name or person.address.partition("@")[0].rstrip("0123456789"))[0]
    before_comma = name.partition(",")[0]
    words = name_words(before_comma if " " in before_comma.strip() else name)
    proper = {word for word in words if len(word) > 1} - _TITLES - lists.SERVICE_WORDS
    return " ".join(sorted(map(_shape, proper)))


def site_cues(address: str) -> list[str]:
    """Its domain's name, less each third in turn. A slip of one letter leaves one of them whole."""
    label = _shape(_label(address))
    return _less_thirds(label, len(label)) if own_site(address) else []


def cues_of_similar_sites(address: str) -> list[str]:
    """Those under which a domain that this one may imitate is filed."""
    label = _shape(_label(address))
    if not own_site(address) or host_named(_host(address)).is_known:
        return []
    return [cue for change in (-1, 0, 1) for cue in _less_thirds(label, len(label) + change)]


def by_name(message: Message, known: Person, *, is_answer: bool) -> Impostor | None:
    """How a stranger's message poses as the person whose name it has, if it does.

    `is_answer`: it answers the user's own mail.
    """
    home, theirs = host_named(_host(message.sender)), host_named(_host(known.address))
    if home.site == theirs.site and own_site(message.sender):
        return None
    labels = _label(message.sender), _label(known.address)
    if not (home.is_open or home.is_known) and _is_misspelt(*labels, _SHORTEST_WITH_NAME):
        return known.posed_as(f"{home.site} is a misspelling of their domain", is_sure=True)
    if _is_relayed(message, known):
        return None
    if labels[0] == labels[1] and own_site(known.address):
        return None if home.is_known else known.posed_as(f"{home.host} has another ending")
    # Many people share a first name, and a firm sends through other firms.
    words = name_words(known.name)
    is_firm = theirs.name in "".join(words) and not is_named_in(known.address, words)
    is_common = "@" not in known.name and (is_firm or " " not in name_cue(known))
    if is_answer or (is_common and not (home.is_open and message.display_name)):
        return None
    return known.posed_as("their name on a new address")


def by_site(message: Message, known: Person) -> Impostor | None:
    """How a stranger's domain imitates a known person's, if it does."""
    site, label = own_site(message.sender), _label(message.sender)
    if _is_misspelt(label, _label(known.address), _SHORTEST_ALONE):
        how = "is spelled nearly alike"
    elif label == _label(known.address) and site != own_site(known.address):
        # Unrelated firms share a name, and so a person with a name of their own is let be.
        cue = name_cue(Person(message.display_name, message.sender))
        if " " in cue and not all(word in _shape(label) for word in cue.split()):
            return None
        how = "has another ending"
    else:
        return None
    return None if _is_relayed(message, known) else known.posed_as(f"{site} {how}")


def diverted_to(message: Message) -> str:
    """The Reply-To address, if it lies outside the sender's own domain."""
    reply = next(iter(addresses(message.header("reply-to"))), message.sender)
    site = own_site(message.sender)
    is_own = canonical(reply) == canonical(message.sender) or (site and own_site(reply) == site)
    return "" if is_own else reply


def is_post(message: Message) -> bool:
    """Lists break signatures, and their members write from several addresses."""
    recipients = addresses(f"{message.header('to')},{message.header('cc')}")
    posts_to = message.header("list-post").lower()
    is_to_list = len(recipients) != 1 or recipients[0] in posts_to
    is_named_after = any(each.partition("@")[0] in message.list_id for each in recipients)
    return bool(posts_to or message.list_id) and (is_to_list or is_named_after)


def _is_relayed(message: Message, known: Person) -> bool:
    """Whether a list, a service or a forwarder seems to carry the name honestly."""
    reply, home = diverted_to(message), host_named(_host(message.sender))
    if is_post(message) or canonical(reply) == canonical(known.address):
        return True
    if home.is_open or message.authenticity is Authenticity.FORGED:
        return False
    if speaker_of(message).is_shared or message.header("list-unsubscribe"):
        return True
    is_platform = home.is_known or not own_site(message.sender)
    return is_platform or bool(_AUTOMATIC.search(message.sender) and not reply)


def _is_misspelt(label: str, theirs: str, shortest: int) -> bool:
    """Whether two domains' names look the same, or are a slip apart."""
    if label == theirs or len(theirs) < _SHORTEST_WITH_NAME:
        return False
    shapes = _shape(label), _shape(theirs)
    is_slip = _is_slip(label, theirs) or _is_slip(*shapes)
    return shapes[0] == shapes[1] or (is_slip and len(theirs) >= shortest)


def _is_slip(one: str, other: str) -> bool:
    """Whether one letter is dropped, added or changed, or two are swapped."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    is_swap = len(one) == 2 and one == other[::-1]
    return is_swap or (max(len(one), len(other)) <= 1 and not (one + other).isdigit())


def _less_thirds(label: str, length: int) -> list[str]:
    """As if the label had that length. The thirds overlap by a letter, for the sake of swaps."""
    if length < _SHORTEST_ALONE:
        return [f"={label}"] if length == len(label) else []
    one, two = length // 3, 2 * length // 3
    ends = [(0, length - one - 1), (one, length - two - 1), (two, 0)]
    return [f"{length}:{label[:head]}*{label[len(label) - tail :]}" for head, tail in ends]


def _host(address: str) -> str:
    return address.rpartition("@")[2]


@functools.lru_cache(4096)
def _label(address: str) -> str:
    return from_punycode(own_site(address) or host_named(_host(address)).site).partition(".")[0]


@functools.lru_cache(4096)
def _shape(word: str) -> str:
    """The same for words that look the same."""
    bare = _SPELLED_UMLAUT.sub(r"\1", "".join(name_words(word)))
    return bare.replace("rn", "m").replace("vv", "w").translate(_SHAPES)
