"""The facts about a message's speaker: those of its sender, other headers, text and links."""

import functools
import re
from collections.abc import Collection, Mapping

from imapsort.learn import lists
from imapsort.learn.speaker import brands
from imapsort.learn.speaker.facts import (
    AGREEMENTS,
    OF_A_GO_BETWEEN,
    Candidates,
    Fact,
    SpeakerFacts,
    Topic,
    holding,
)
from imapsort.learn.speaker.places import HOST_OF_ADDRESS, Host, home_of, host_named
from imapsort.learn.speaker.sender import of_sender
from imapsort.learn.spelling import is_disguised, unaccented
from imapsort.mail.decoding import addresses
from imapsort.mail.disguises import LINK_NAMES_A_THIRD_SITE, MOSTLY_HIDDEN_TEXT
from imapsort.mail.domains import link_host
from imapsort.mail.message import Authenticity, Message

_NAME_CHARS = 100
_GREETING_CHARS = 60
_FORM_CHARS = 400
_QUOTED_AUTHOR = re.compile(r"<([^\s<>]+@[^\s<>]+) ?> [^:<>]{0,20}:")
_PAGE = "part text/html"
_RISKY_FILE = re.compile(r"\.(?:s?html?|svg|exe|scr|js|vbs|bat|lnk|iso|img|jar|hta|rar|[dx]\w\wm)$")


def observe(message: Message) -> SpeakerFacts:
    """The facts that hold. A thread, a quotation or a list is no fact, as anyone can claim one."""
    headers, home = dict(message.headers), home_of(message)
    places = [host_named(host) for host in dict.fromkeys(map(link_host, message.anchors)) if host]
    found: SpeakerFacts = {}
    if "from" in headers:
        found |= of_sender(message.sender, message.display_name[:_NAME_CHARS], message.authenticity)
    found |= holding(
        _of_headers(message, headers, home),
        _of_text(message, home),
        _of_links(message, home, places),
    )
    if Fact.WELL_KNOWN not in found:
        found |= holding(_of_tricks(message, headers, home), _of_targets(home, places))
    if Fact.FORGED in found or Fact.LOOKALIKE_DOMAIN in found:
        return _without(found, AGREEMENTS)  # it agrees with the domain that it has taken
    if not found.keys().isdisjoint((Fact.ALIAS, Fact.SERVICE, Fact.DELIVERY_REPORT)):
        return _without(found, (Topic.FALSE_NAME, Topic.REPLIES))  # these speak for someone else
    is_firm = message.authenticity is Authenticity.AUTHENTIC and not home.is_open
    if Fact.FORM in found or (is_firm and Fact.LINKS_HOME in found):
        return {fact: about for fact, about in found.items() if fact not in OF_A_GO_BETWEEN}
    return found


def resender_of(message: Message) -> str:
    """The host that got the message from its sender and passed it on, or ""."""
    path = message.header("return-path")
    relay = _addressed(path)
    if not relay or relay.site == home_of(message).site:
        return ""
    addressee = _addressed(message.header("to"))
    return relay.host if "SRS" in path or (addressee and addressee.site == relay.site) else ""


def _without(facts: SpeakerFacts, topics: Collection[Topic]) -> SpeakerFacts:
    return {fact: about for fact, about in facts.items() if fact.topic not in topics}


def _of_headers(message: Message, headers: Mapping[str, str], home: Host) -> Candidates:
    subject, sender = headers.get("subject", ""), headers.get("from", "").lower()
    if subject[:3].lower() == "re:":
        in_thread = "in-reply-to" in headers or "references" in headers
        yield Fact.FALSE_REPLY, not in_thread and "message-id" in headers
        quoted = set(_QUOTED_AUTHOR.findall(message.text.lower()))
        yield Fact.FOLLOW_UP, quoted == {message.sender}
    if "list-post" in headers and not home.is_known and not home.is_open:
        is_own = f"@{home.host}>" in headers["list-post"].lower()
        yield Fact.OWN_LIST, is_own and home.site not in lists.MAILERS and home.host
    if "reply-to" in headers and (reply := next(iter(addresses(headers["reply-to"])), "")):
        # A form's fields come first, with labels, and the visitor's address is one of them.
        fields, is_given, _ = message.text[:_FORM_CHARS].lower().partition(reply)
        is_field = is_given and fields.count(":") > 1 and fields.rstrip(" <").endswith(":")
        yield Fact.FORM, is_field and not home.is_open and reply != message.sender
    yield Fact.DELIVERY_REPORT, "part message/delivery-status" in message.traits
    if "mailer-daemon" in sender or "postmaster" in sender:
        yield Fact.DELIVERY_REPORT, _PAGE not in message.traits
    yield Fact.HIDDEN_RECIPIENTS, ":" in headers.get("to", "") and "@" not in headers["to"]
    carrier = _addressed(headers.get("return-path", ""))
    yield Fact.SENT_BY_MAILER, carrier and carrier.site in lists.MAILERS
    yield Fact.NO_SUBJECT, sender and not subject
    yield Fact.SHOUTING, len(subject) > 12 and subject.isascii() and subject.isupper()


def _of_text(message: Message, home: Host) -> Candidates:
    text = f"{message.subject} {message.text}"
    mentions = 0 if home.is_open or home.is_hosted else _mentions(text, home)
    yield Fact.SIGNED_AS_DOMAIN, mentions
    yield Fact.NAMED_THROUGHOUT, mentions > 2 and not home.is_abused
    if "@" in text and " > " not in text and not home.is_known:
        others = [host_named(host.lower()) for host in HOST_OF_ADDRESS.findall(text)[:5]]
        own = f"{home.site} {message.header('to').lower()}"
        yield Fact.OPEN_PROVIDER_IN_TEXT, any(it.is_open and it.site not in own for it in others)


def _mentions(text: str, home: Host) -> int:
    """How often the text has the site's name, however spaced, other than in a link."""
    if len(home.name) < 3:
        return 0
    site, lower = home.site.encode(), unaccented(text).encode(errors="replace").lower()
    unlinked = lower.replace(b"//" + site, b"").replace(b"www." + site, b"")
    return unlinked.translate(None, b" -'&").count(home.name.encode())


def _of_links(message: Message, home: Host, places: list[Host]) -> Candidates:
    others = [each for each in places if each.name != home.name and not each.is_known]
    at_home = 0 if home.is_open else sum(each.name == home.name for each in places)
    by_mailer = any(each.site in lists.MAILERS for each in others)
    yield Fact.LINKS_HOME, at_home or by_mailer
    yield Fact.LINKS_TO_SEVERAL_HOSTS, at_home > 1
    if others and not by_mailer:
        yield Fact.LINKS_ELSEWHERE, home.site and not (at_home or home.is_open)
        yield Fact.ONE_PLACE, len(places) == 1 and _PAGE in message.traits and others[0].site


def _of_tricks(message: Message, headers: Mapping[str, str], home: Host) -> Candidates:
    """What a well-known sender may do without blame."""
    subject, recipient = headers.get("subject", ""), headers.get("to", "").lower()
    if (reply := _addressed(headers.get("reply-to", ""))) and reply.is_open:
        yield Fact.REPLY_TO_OPEN_PROVIDER, message.sender not in headers["reply-to"].lower()
    yield Fact.DISGUISED_LETTERS, is_disguised(subject)
    if (user := _addressed(recipient)) and user.site != home.site:
        opening = f"{subject} {message.text[:_GREETING_CHARS]}".lower()
        yield Fact.ADDRESS_AS_GREETING, recipient.strip("<>") in opening
        is_named = user.site and user.site in message.display_name.lower()
        yield Fact.YOUR_DOMAIN_AS_NAME, is_named and "list-post" not in headers
    if home.site and not home.is_known and not home.is_open:
        brand, own = (brands.named(brands.domain_words(each)) for each in (subject, home.site))
        yield (
            Fact.BRAND_IN_SUBJECT,
            brand and brand is not own and home.site not in brand.sites and brand.name,
        )
    for trait in message.traits:
        if trait.startswith("file "):
            yield Fact.RISKY_ATTACHMENT, _RISKY_FILE.search(trait.lower())
    yield Fact.HIDDEN_TEXT, MOSTLY_HIDDEN_TEXT in message.traits and not home.is_known
    yield Fact.FALSE_LINK, LINK_NAMES_A_THIRD_SITE in message.traits and not home.is_known


def _of_targets(home: Host, places: list[Host]) -> Candidates:
    for each in places:
        if each.site != home.site:
            yield Fact.SHORTENED_LINK, each.site in lists.SHORTENERS and each.site
            yield Fact.HOSTED_LINK, each.is_hosted
            yield Fact.ABUSED_LINK, each.is_abused and each.site


@functools.lru_cache(256)
def _addressed(header: str) -> Host | None:
    hosts = HOST_OF_ADDRESS.findall(header)
    return host_named(hosts[-1].lower()) if hosts else None
