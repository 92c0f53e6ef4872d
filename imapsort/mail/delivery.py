"""What a mailbox has learned of how mail reaches it: who reports, who relays, what is added."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from imapsort.mail import banners
from imapsort.mail.authentication import relay_of
from imapsort.mail.domains import sender_site
from imapsort.mail.message import Message

MESSAGES_TO_KNOW_A_RELAY = 2
MOST_RELAYS = 200
MOST_BANNERS = 5
LATEST_SITES = 40


class Delivery(NamedTuple):
    reporter: str | None = None  # the one whose Authentication-Results are believed
    relays: Sequence[str] = ()  # the lists and forwarders that have brought good mail
    banners: Sequence[str] = ()  # what the provider puts in front of every sender's text
    subject_tags: Sequence[str] = ()  # and into their subjects


NOTHING_KNOWN = Delivery()


def learn(known: Delivery, good_mail: Sequence[Message]) -> Delivery:
    """Adds what the latest good mail shows, which is given newest first.

    A banner is remembered, since it is missing from all mail that is read once it is known.
    """
    relays = Counter(filter(None, map(relay_of, good_mail)))
    usual = (relay for relay, number in relays.items() if number >= MESSAGES_TO_KNOW_A_RELAY)
    by_site: dict[str, Message] = {}
    for message in good_mail:
        if not message.list_id:  # a list adds its own tag to many people's mail
            by_site.setdefault(sender_site(message), message)
    unrelated = list(by_site.values())[:LATEST_SITES]
    opening = banners.shared_opening([message.text for message in unrelated])
    tag = banners.shared_tag([message.subject for message in unrelated])
    return known._replace(
        relays=_latest(usual, known.relays, MOST_RELAYS),
        banners=_latest([opening], known.banners, MOST_BANNERS),
        subject_tags=_latest([tag], known.subject_tags, MOST_BANNERS),
    )


def _latest(new: Iterable[str], old: Iterable[str], limit: int) -> list[str]:
    return list(filter(None, dict.fromkeys([*new, *old])))[:limit]
