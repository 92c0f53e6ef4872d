"""The facts about a message's speaker: those of its sender, other headers, text and links."""

import re
from collections.abc import Collection, Mapping

from imapsort.learn import lists
from imapsort.learn.speaker import brands
from imapsort.learn.speaker.facts import (
    AGREEMENTS,
    OF_A_SERVICE,
    Fact,
    Facts,
    Findings,
    Topic,
    holding,
)
from imapsort.learn.speaker.places import HOST_OF_ADDRESS, Host, home_of, place
from imapsort.learn.speaker.sender import of_sender
from imapsort.learn.spelling import is_disguised, unaccented
from imapsort.mail.decoding import addresses
from imapsort.mail.disguises import LINK_NAMES_A_THIRD_SITE, MOSTLY_HIDDEN_TEXT
from imapsort.mail.domains import link_host
from imapsort.mail.message import Message

_NAME_CHARS = 100
_HARDLY_ANY_BYTES = 150
_GREETING_CHARS = 60
_FORM_CHARS = 400
_FORM_SENDER = re.compile(
    r"wordpress@|www-data@|\b(?:web|contact|kontakt)?[ -]?form(?:s|ula\w+)?\b"
)
_QUOTED_AUTHOR = re.compile(r"<([^\s<>]+@[^\s<>]+) ?> [^:<>]{0,20}:")
_PAGE = "part text/html"
_CODE = re.compile(r"[a-z](?:_+[A-Za-z]|[A-Z]+[a-z]+[A-Z]+[a-z]*[A-Z])|!!!")
_COPYRIGHT = re.compile(r"©[\d\s,–-]*(.{3,40})")
_RISKY_FILE = re.compile(r"\.(?:s?html?|svg|exe|scr|js|vbs|bat|lnk|iso|img|jar|hta|rar|[dx]\w\wm)$")
_PUBLIC_NUMBER = re.compile(r"(?!10\.|127\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.)[\d.]+")


def observe(message: Message) -> Facts:
    """The facts that hold. A thread, a quotation or a list is no fact, as anyone can claim one."""
    headers, home = dict(message.headers), home_of(message)
    places = [place(host) for host in dict.fromkeys(map(link_host, message.anchors)) if host]
    found: Facts = {}
    if "from" in headers:
        found |= of_sender(message.sender, message.display_name[:_NAME_CHARS], message.authenticity)
    found |= holding(
        _of_headers(message, headers, home),
        _of_text(message, home),
        _of_links(message, home, places),
    )
    if Fact.WELL_KNOWN not in found:
        found |= holding(_of_tricks(message, headers, home), _of_targets(home, places))
    if Fact.FORGED in found:
        return _without(found, AGREEMENTS)  # it agrees with the domain that it has taken
    if not found.keys().isdisjoint((Fact.ALIAS, Fact.SERVICE, Fact.FORM, Fact.DELIVERY_REPORT)):
        return _without(found, (Topic.FALSE_NAME, Topic.REPLIES))  # these speak for someone else
    if Fact.AUTHENTIC in found and _leads_only_to_brand(found, places):
        return _without(found, [Topic.FALSE_NAME])  # a site of the brand's that is not listed
    if Fact.LOOKALIKE_DOMAIN in found:
        return _without(found, AGREEMENTS)
    has_own_links = Fact.LINKS_HOME in found or Fact.LINKS_BY_MAILER in found
    if Fact.AUTHENTIC in found and has_own_links and not OF_A_SERVICE.isdisjoint(found):
        found = {fact: about for fact, about in found.items() if fact not in OF_A_SERVICE}
        found[Fact.SENT_FOR_ANOTHER] = home.site
    return found


def resender_of(message: Message) -> str:
    """The host that got the message from its sender and passed it on, or ""."""
    path = message.header("return-path")
    relay = _addressed(path)
    if not relay or relay.site == home_of(message).site:
        return ""
    addressee = _addressed(message.header("to"))
    return relay.host if "SRS" in path or (addressee and addressee.site == relay.site) else ""


def _leads_only_to_brand(facts: Facts, places: list[Host]) -> bool:
    """Whether all links lead to the brand that the sender names, as no impostor's do."""
    name = facts.get(Fact.BORROWED_NAME) or facts.get(Fact.LOOKALIKE_DOMAIN)
    brand = name and brands.claimed(brands.name_words(name))
    if not brand or not any(each.site in brand.sites for each in places):
        return False
    return all(each.is_known for each in places)


def _without(facts: Facts, topics: Collection[Topic]) -> Facts:
    return {fact: about for fact, about in facts.items() if fact.topic not in topics}


def _of_headers(message: Message, headers: Mapping[str, str], home: Host) -> Findings:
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
        fields, found, _ = message.text[:_FORM_CHARS].lower().partition(reply)
        is_labelled = found and fields.count(":") > 1 and fields.rstrip(" <").endswith(":")
        is_labelled = (
            is_labelled and message.display_name.lower() not in headers["reply-to"].lower()
        )
        yield Fact.FORM, not home.is_open and (is_labelled or _FORM_SENDER.search(sender))
    yield Fact.DELIVERY_REPORT, "part message/delivery-status" in message.traits
    if "mailer-daemon" in sender or "postmaster" in sender:
        yield Fact.DELIVERY_REPORT, _PAGE not in message.traits
    yield Fact.AUTOMATIC, headers.get("auto-submitted", "").startswith("auto")
    yield Fact.URGENT, headers.get("x-priority", "").startswith("1")
    yield Fact.HIDDEN_RECIPIENTS, ":" in headers.get("to", "") and "@" not in headers["to"]
    carrier = _addressed(headers.get("return-path", ""))
    yield Fact.SENT_BY_MAILER, carrier and carrier.site in lists.MAILERS
    yield Fact.NO_SUBJECT, sender and not subject
    yield Fact.SHOUTING, len(subject) > 12 and subject.isascii() and subject.isupper()


def _of_text(message: Message, home: Host) -> Findings:
    text = f"{message.subject} {message.text}"
    size, is_page = len(text.encode(errors="replace")), _PAGE in message.traits
    mentions = 0 if home.is_open or home.is_hosted else _mentions(text, home)
    yield Fact.SIGNED_AS_DOMAIN, mentions
    yield Fact.NAMED_THROUGHOUT, mentions > 2 and not home.is_abused
    if home.site and not mentions and not home.is_known and not home.is_open:
        is_latin = size < 1.5 * len(text)
        yield Fact.NEVER_NAMES_DOMAIN, is_page and is_latin
        if owner := _COPYRIGHT.search(text):
            yield Fact.SIGNED_AS_BRAND, _foreign_brand(brands.name_words(owner[1])[:3], home)
    quotes = ">" in text and " > " in text and ": >" in text
    if "@" in text and not quotes and not home.is_known:
        others = [place(host.lower()) for host in HOST_OF_ADDRESS.findall(text)[:5]]
        own = f"{home.site} {message.header('to').lower()}"
        yield Fact.OPEN_PROVIDER_IN_TEXT, any(it.is_open and it.site not in own for it in others)
    yield Fact.HARDLY_ANY_TEXT, is_page and message.links and size < _HARDLY_ANY_BYTES


def _mentions(text: str, home: Host) -> int:
    """How often the text has the site's name, however spaced, other than in a link."""
    if len(home.name) < 3:
        return 0
    site, lower = home.site.encode(), unaccented(text).encode(errors="replace").lower()
    unlinked = lower.replace(b"//" + site, b"").replace(b"www." + site, b"")
    return unlinked.translate(None, b" -'&").count(home.name.encode())


def _of_links(message: Message, home: Host, places: list[Host]) -> Findings:
    others = [each for each in places if each.name != home.name and not each.is_known]
    at_home = 0 if home.is_open else sum(each.name == home.name for each in places)
    by_mailer = any(each.site in lists.MAILERS for each in others)
    yield Fact.LINKS_HOME, at_home
    yield Fact.LINKS_TO_SEVERAL_HOSTS, at_home > 1
    yield Fact.LINKS_BY_MAILER, by_mailer
    yield (
        Fact.LINKS_ELSEWHERE,
        others and not at_home and not (by_mailer or home.is_open) and home.site,
    )
    if len(places) == len(others) == 1 and not by_mailer:
        yield Fact.ONE_PLACE, _PAGE in message.traits and places[0].site


def _of_tricks(message: Message, headers: Mapping[str, str], home: Host) -> Findings:
    """What a well-known sender may do without blame."""
    subject, recipient = headers.get("subject", ""), headers.get("to", "").lower()
    if (reply := _addressed(headers.get("reply-to", ""))) and reply.is_open:
        yield Fact.REPLY_TO_OPEN_PROVIDER, message.sender not in headers["reply-to"].lower()
    elif reply:
        is_to_list = reply.host in headers.get("list-post", "").lower()
        yield Fact.REPLY_ELSEWHERE, reply.name != home.name and not (home.is_known or is_to_list)
    yield Fact.DISGUISED_LETTERS, is_disguised(subject)
    yield Fact.CODED_SUBJECT, _CODE.search(subject)
    if (user := _addressed(recipient)) and user.site != home.site:
        opening = f"{subject} {message.text[:_GREETING_CHARS]}".lower()
        yield Fact.ADDRESS_AS_GREETING, recipient.strip("<>") in opening
        is_named = user.site and user.site in message.display_name.lower()
        yield Fact.YOUR_DOMAIN_AS_NAME, is_named and "list-post" not in headers
    if home.site and not home.is_known and not home.is_open:
        yield Fact.BRAND_IN_SUBJECT, _foreign_brand(brands.name_words(subject), home)
    for trait in message.traits:
        if trait.startswith("file "):
            yield Fact.RISKY_ATTACHMENT, _RISKY_FILE.search(trait.lower())
    yield Fact.HIDDEN_TEXT, MOSTLY_HIDDEN_TEXT in message.traits and not home.is_known
    yield Fact.FALSE_LINK, LINK_NAMES_A_THIRD_SITE in message.traits and not home.is_known


def _of_targets(home: Host, places: list[Host]) -> Findings:
    for each in places:
        if each.site != home.site:
            yield Fact.SHORTENED_LINK, each.site in lists.SHORTENERS and each.site
            yield Fact.HOSTED_LINK, each.is_hosted
            yield Fact.ABUSED_LINK, each.is_abused and each.site
            yield Fact.NUMERIC_LINK, _PUBLIC_NUMBER.fullmatch(each.host)
            yield Fact.LOOKALIKE_LINK, home.name not in each.host and each.imitates


def _addressed(header: str) -> Host | None:
    hosts = HOST_OF_ADDRESS.findall(header)
    return place(hosts[-1].lower()) if hosts else None


def _foreign_brand(words: list[str], home: Host) -> str:
    brand = brands.named(words)
    if not brand or home.site in brand.sites or brand is brands.named(brands.name_words(home.site)):
        return ""
    return brand.name
