"""The facts in the From line: the domain, the address, and whether the name goes with them."""

import functools
import re

from imapsort.learn import lists
from imapsort.learn.speaker import brands
from imapsort.learn.speaker.facts import Candidates, Fact, SpeakerFacts, holding
from imapsort.learn.speaker.places import Host, host_named
from imapsort.learn.spelling import is_disguised, is_random
from imapsort.mail.message import Authenticity

_OFFICIAL = re.compile(r"(?:^|\.)(?:gov|(?:gov|gouv|gob|go|govt|gc|gv|admin|bund)\.\w\w)$")
_MAILING_HOST = re.compile(
    r"(?:e|em|eml|m|e?-?mail\w*|e?news\w*|info\w*|noti\w+|marketing|mktg|crm|updates?|orders?"
    r"|alerts?|members?|messages?|msg|comms?|communications?|accounts?|reply|hello|send)\."
)
# A service that hides the user's address keeps the sender's name, and rewrites the rest.
_ALIAS = re.compile(r"_at_\w.*@|\+[^@]*=[\w-]+\.")
_DECORATION = re.compile(r"\w_+[^\W_]|[~!*#=|]{2}|#\w|^[\u2190-\u21ff\u2500-\u25ff\u2794-\u27bf]")
_LONG_RUN = re.compile(r"[^\W_]{19}")
_LONG_NUMBER = re.compile(r"\d{5}")


@functools.lru_cache(4096)
def of_sender(address: str, name: str, authenticity: Authenticity) -> SpeakerFacts:
    local, _, host = address.partition("@")
    home = host_named(host)
    if authenticity is Authenticity.FORGED:
        return {Fact.FORGED: ""} | holding(_of_address(local, home), _of_name(name, local, home))
    is_authentic = authenticity is Authenticity.AUTHENTIC
    if is_authentic and (address in lists.SERVICES or home.site in lists.SERVICES):
        return {Fact.SERVICE: home.site}
    if home.is_known and brands.WELL_KNOWN.is_certain(home.site):
        return {Fact.WELL_KNOWN: home.site} if is_authentic else {}
    is_providers_own = home.is_open and home.host not in lists.OPEN_PROVIDERS
    if is_providers_own and (is_authentic or home.name in name.lower()):
        return holding([(Fact.MAILING_HOST, is_authentic)])  # it gives out no addresses there
    if home.site in lists.ALIAS_SERVICES or (is_authentic and _ALIAS.search(address)):
        return {Fact.ALIAS: ""}
    is_mailing_host = home.host != home.site and not home.is_abused and _MAILING_HOST.match(host)
    vouched = [
        (Fact.MAILING_HOST, is_mailing_host),
        (Fact.OFFICIAL, _OFFICIAL.search(host) and home.site),
    ]
    return holding(vouched * is_authentic, _of_address(local, home), _of_name(name, local, home))


def _of_address(local: str, home: Host) -> Candidates:
    yield Fact.NO_DOMAIN, not home.site
    yield Fact.ABUSED_ENDING, home.is_abused and home.site
    yield Fact.HOSTED_SENDER, home.is_hosted
    yield Fact.RANDOM_DOMAIN, is_random(home.host) and "xn--" not in home.host
    yield Fact.NUMBERED_DOMAIN, not home.is_open and home.name[-2:].isdigit()
    yield Fact.LOOKALIKE_DOMAIN, home.imitates
    local = local.partition("+")[0]
    yield Fact.RANDOM_ADDRESS, is_random(local)
    yield Fact.LONG_ADDRESS, _LONG_RUN.search(local)
    yield Fact.NUMBERED_ADDRESS, _LONG_NUMBER.search(local) and not local.isdigit()


def _of_name(name: str, local: str, home: Host) -> Candidates:
    yield Fact.DISGUISED_LETTERS, is_disguised(name)
    if "@" in name or not (words := brands.domain_words(name)):
        return
    yield Fact.DECORATED_NAME, _DECORATION.search(name)
    is_desk = not lists.SERVICE_WORDS.isdisjoint(word for word in words if len(word) > 3)
    in_address = _spells(words, "".join(brands.domain_words(local)))
    in_domain = not home.is_open and _spells(words, home.name)
    if (brand := brands.claimed(words)) and home.site in brand.sites:
        yield Fact.NAME_IN_DOMAIN, not home.is_open
        return
    if not in_domain and not _OFFICIAL.search(home.host):
        yield from _of_brand(
            name, words, home, may_be_person=not is_desk and (in_address or home.is_open)
        )
    if home.is_open:
        yield Fact.DESK_AT_OPEN_PROVIDER, is_desk
    elif in_domain:
        yield Fact.NAME_IN_DOMAIN, not home.is_hosted
    elif not _spells(words, home.host):
        yield Fact.DESK_ELSEWHERE, is_desk
        yield Fact.UNRELATED_NAME, not in_address and "".join(words).isascii()


def _of_brand(name: str, words: list[str], home: Host, *, may_be_person: bool) -> Candidates:
    if lookalike := brands.disguised(name):
        yield Fact.DISGUISED_BRAND, lookalike.name
    claimed = brands.claimed(words)
    if claimed and claimed.is_ordinary_word:
        is_initials = claimed.name.isupper()
        if (claimed.name not in name) if is_initials else may_be_person:
            claimed = None
    brand = claimed or brands.named(words)
    if brand and home.site not in brand.sites:
        yield Fact.BORROWED_NAME if claimed else Fact.BRAND_IN_NAME, brand.name


def _spells(words: list[str], label: str) -> bool:
    """Whether a name and a label of an address go together, in full or by initials."""
    initials = "".join(word[0] for word in words)
    return bool(label) and (
        any(word in label for word in words if len(word) > 2 and word not in lists.SERVICE_WORDS)
        or (len(label) > 3 and label in "".join(words))
        or label in words
        or label == initials[0] + words[-1]
        or (len(label) > 1 and label in initials)
        or (len(initials) > 2 and label.startswith(initials))
    )
