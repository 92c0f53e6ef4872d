"""What can be seen of who is speaking, in any language."""

import enum
from collections.abc import Iterable


class Topic(enum.Enum):
    """Facts on one topic say one thing, so only the first of them that holds is counted."""

    SITE = enum.auto()
    OWN_NAME = enum.auto()
    OWN_TEXT = enum.auto()
    OWN_LINKS = enum.auto()
    MACHINE = enum.auto()
    FORGERY = enum.auto()
    FALSE_NAME = enum.auto()
    ADDRESS = enum.auto()
    REPLIES = enum.auto()
    AUDIENCE = enum.auto()
    STYLE = enum.auto()
    LINKS = enum.auto()
    BUILD = enum.auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and slow


class Fact(enum.Enum):
    """Each has a topic, the log odds of spam that its fitted weight is drawn towards, and a phrase.

    `{}` stands for a brand or a site. A fitted weight never changes sign.
    """

    def __init__(self, topic: Topic, expected: float, phrase: str) -> None:
        self.topic, self.expected, self.phrase = topic, expected, phrase

    WELL_KNOWN = Topic.SITE, -4.0, "really from {}, which is well known"
    SERVICE = Topic.SITE, -2.0, "really sent through {}, which carries anyone's text"
    OFFICIAL = Topic.SITE, -2.0, "really from an authority, {}"
    ALIAS = Topic.SITE, -1.0, "forwarded by a service that hides your address"
    MAILING_HOST = Topic.SITE, -1.0, "sent from a firm's own mailing host"
    SENT_BY_MAILER = Topic.SITE, -0.7, "sent through an established mailing service"

    NAME_IN_DOMAIN = Topic.OWN_NAME, -1.5, "the sender's name matches its domain"

    NAMED_THROUGHOUT = Topic.OWN_TEXT, -1.5, "the sender's own name runs through the text"
    SIGNED_AS_DOMAIN = Topic.OWN_TEXT, -1.0, "the text names the sender's own domain"

    LINKS_TO_SEVERAL_HOSTS = Topic.OWN_LINKS, -1.0, "links to several parts of the sender's site"
    LINKS_HOME = Topic.OWN_LINKS, -0.5, "links lead to the sender's site or mailing service"

    DELIVERY_REPORT = Topic.MACHINE, -2.5, "a mail server's delivery report"
    FORM = Topic.MACHINE, -0.5, "filled in on a web form"

    FORGED = Topic.FORGERY, 2.0, "a forged sender's address"

    DISGUISED_BRAND = Topic.FALSE_NAME, 2.5, "a disguised spelling of {}"
    YOUR_DOMAIN_AS_NAME = Topic.FALSE_NAME, 2.5, "your domain's name on a stranger's address"
    BORROWED_NAME = Topic.FALSE_NAME, 2.0, "the name {} on a stranger's domain"
    LOOKALIKE_DOMAIN = Topic.FALSE_NAME, 1.5, "a domain that imitates {}"
    BRAND_IN_NAME = Topic.FALSE_NAME, 1.5, "{} in the name of an unrelated sender"
    DESK_AT_OPEN_PROVIDER = Topic.FALSE_NAME, 1.5, "a service's name on a free mail account"
    DESK_ELSEWHERE = Topic.FALSE_NAME, 1.0, "a service's name on an unrelated domain"
    BRAND_IN_SUBJECT = Topic.FALSE_NAME, 1.0, "about {}, but from a stranger"
    UNRELATED_NAME = Topic.FALSE_NAME, 1.0, "a name that has nothing to do with the address"

    NO_DOMAIN = Topic.ADDRESS, 1.5, "no proper sender's address"
    ABUSED_ENDING = Topic.ADDRESS, 1.5, "from {}, with an ending that spammers favour"
    HOSTED_SENDER = Topic.ADDRESS, 1.5, "sent from a free hosting account"
    RANDOM_DOMAIN = Topic.ADDRESS, 1.5, "a sender's domain of random letters"
    RANDOM_ADDRESS = Topic.ADDRESS, 1.0, "a sender's address of random letters"
    LONG_ADDRESS = Topic.ADDRESS, 0.5, "an oddly long sender's address"
    NUMBERED_DOMAIN = Topic.ADDRESS, 0.5, "a sender's domain with a number on the end"
    NUMBERED_ADDRESS = Topic.ADDRESS, 0.5, "a sender's address with a long number"

    REPLY_TO_OPEN_PROVIDER = Topic.REPLIES, 2.0, "replies go to someone else's free mail account"
    OPEN_PROVIDER_IN_TEXT = Topic.REPLIES, 1.0, "asks for answers at a free mail account"

    OWN_LIST = Topic.AUDIENCE, 2.0, "sent to a list of the sender's own, {}"
    FOLLOW_UP = Topic.AUDIENCE, 1.5, "a reply to nothing but the sender's own mail"
    HIDDEN_RECIPIENTS = Topic.AUDIENCE, 1.0, "not addressed to anyone"
    FALSE_REPLY = Topic.AUDIENCE, 1.0, "marked as a reply, but answers nothing"
    ADDRESS_AS_GREETING = Topic.AUDIENCE, 1.0, "your address used as your name"

    DISGUISED_LETTERS = Topic.STYLE, 2.0, "disguised letters in the name or subject"
    DECORATED_NAME = Topic.STYLE, 1.0, "odd marks in the sender's name"
    SHOUTING = Topic.STYLE, 0.7, "a subject in capitals"
    NO_SUBJECT = Topic.STYLE, 0.7, "no subject"

    HOSTED_LINK = Topic.LINKS, 1.5, "a link to a free hosting account"
    ABUSED_LINK = Topic.LINKS, 1.5, "a link to {}, with an ending that spammers favour"
    SHORTENED_LINK = Topic.LINKS, 1.5, "a link hidden behind {}"
    FALSE_LINK = Topic.LINKS, 1.0, "a link that shows one site and leads to another"
    ONE_PLACE = Topic.LINKS, 1.0, "every link leads to {}, which is not the sender's"
    LINKS_ELSEWHERE = Topic.LINKS, 0.5, "links lead only to unrelated sites"

    RISKY_ATTACHMENT = Topic.BUILD, 2.0, "an attachment that can run or show a page"
    HIDDEN_TEXT = Topic.BUILD, 1.5, "more text hidden than shown"

    __hash__ = object.__hash__


AGREEMENTS = frozenset({Topic.SITE, Topic.OWN_NAME, Topic.OWN_TEXT, Topic.OWN_LINKS})
# Natural when a service or a web form writes for someone else.
OF_A_GO_BETWEEN = {Fact.UNRELATED_NAME, Fact.NUMBERED_ADDRESS, Fact.REPLY_TO_OPEN_PROVIDER}
OF_A_GO_BETWEEN |= {Fact.FALSE_LINK, Fact.ONE_PLACE, Fact.LINKS_ELSEWHERE}
# Each rests on one entry in a list, which may be wrong or incomplete.
FROM_LISTS = {Fact.BORROWED_NAME, Fact.LOOKALIKE_DOMAIN, Fact.BRAND_IN_NAME, Fact.BRAND_IN_SUBJECT}
FROM_LISTS |= {Fact.ABUSED_ENDING, Fact.HOSTED_SENDER}

SpeakerFacts = dict[Fact, str]  # each with the brand or site that it is about
# Facts that might hold, each with a true value if it does. Text is what the fact is about.
Candidates = Iterable[tuple[Fact, object]]

_RANKS = {fact: rank for rank, fact in enumerate(Fact)}


def holding(*findings: Candidates) -> SpeakerFacts:
    return {
        fact: value if isinstance(value, str) else ""
        for found in findings
        for fact, value in found
        if value
    }


def counted(facts: SpeakerFacts) -> SpeakerFacts:
    """The first fact on each topic."""
    firsts: dict[Topic, Fact] = {}
    for fact in sorted(facts, key=_RANKS.__getitem__):
        firsts.setdefault(fact.topic, fact)
    return {fact: facts[fact] for fact in firsts.values()}
