"""Bytes to a message, its key, and what its header tells about its origin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from imapsort.mail import authentication, banners, mime, origin, route
from imapsort.mail.content import (
    ENOUGH_CHARS,
    Content,
    Node,
    build_traits,
    read_content,
    tree_of,
    walk,
)
from imapsort.mail.decoding import addresses, header_text
from imapsort.mail.delivery import NOTHING_KNOWN, Delivery
from imapsort.mail.disguises import disguises
from imapsort.mail.key import key_of
from imapsort.mail.links import header_without_queries, links_in, varied, without_queries
from imapsort.mail.message import BRIDGE_ID, MAX_MESSAGE_BYTES, Authenticity, Message, earlier_ids
from imapsort.mail.mime import Fields

MAX_TEXT_BYTES = 5000
MAX_VALUE_CHARS = 300
MAX_RECEIVED_LINES = 8
MAX_LINKS = 30
MAX_IMAGES_AMONG_MANY_LINKS = 8
MAX_TRAITS = 30
MAX_TRAIT_CHARS = 80
FIRST_REFERENCES, LAST_REFERENCES = 2, 6

# What the sender and the relays wrote. Other filters and mail clients add headers under names
# without number, and a model that leaned on one would fail on just the spam that filter missed.
_KEPT_HEADERS = frozenset(
    """subject from to cc reply-to sender return-path errors-to message-id in-reply-to references
    organization list-id list-unsubscribe list-post precedence auto-submitted x-mailer user-agent
    x-mimeole mime-version content-type content-transfer-encoding content-language x-priority
    x-msmail-priority importance""".split()
)
_IDENTIFIERS = ("message-id", "in-reply-to")  # compared between messages, so kept as they are
_RETURNED_ID = rb"(?im)^message-id:\s*+(<[^<>]{1,300}+>)"
_SIGNING_DOMAIN = re.compile(r"(?:^|;)\s*+d\s*+=\s*+([\w.-]+)", re.ASCII)


class Reading(NamedTuple):
    key: bytes
    message: Message
    recipients: tuple[str, ...]
    stamp: float | None = None  # when the provider received it, in seconds since 1970
    automatic: bool = False  # an auto-reply, a receipt, a calendar reply or a bounce
    is_stub: bool = False  # stands in for an appointment, a contact or a task
    enclosed: Message | None = None  # the one message that this one is a wrapper around
    reporters: tuple[str, ...] = ()  # to count for `authentication.usual_reporter`


class _Parsed(NamedTuple):
    fields: Fields
    nodes: list[Node]  # the root first
    sender: str
    hops: list[route.Hop]
    reports: list[authentication.Report]


def read(raw: bytes, delivery: Delivery = NOTHING_KNOWN) -> Reading:
    """The key is the same whatever is known of the mailbox's `delivery`."""
    parsed = _parse(raw[:MAX_MESSAGE_BYTES])
    parts = [node.part for node in parsed.nodes]
    header = parts[0].header
    recipients = (header[name] for name in ("to", "cc", "bcc") if name in header)
    inner = _enclosed(parsed.nodes)
    is_wrapper = inner and not origin.is_bounce(header, parts, parsed.sender)
    return Reading(
        key=key_of(parts[0]),
        message=_message(parsed, delivery),
        recipients=tuple(address for value in recipients for address in addresses(value)),
        stamp=route.stamp(parsed.fields, header),
        automatic=origin.is_automatic(header, parts, parsed.sender),
        is_stub=origin.is_stub(header, parsed.sender),
        enclosed=_message(_parse(inner), delivery) if is_wrapper else None,
        reporters=authentication.reporters(parsed.reports),
    )


def _parse(raw: bytes) -> _Parsed:
    fields, root = mime.parse(raw)
    sender = next(iter(addresses(root.header.get("from", ""))), "")[:MAX_VALUE_CHARS]
    hops = list(route.own_hops(fields)) if "authentication-results" in root.header else []
    reports = authentication.reports_in(fields, hops)
    return _Parsed(fields, list(walk(tree_of(root))), sender, hops, reports)


def _enclosed(nodes: list[Node]) -> bytes:
    """The one attached message, if nothing but text, pictures and a signature comes with it."""
    attached = [
        node
        for node in nodes
        if node.is_message or (node.is_attachment and not node.content_type.endswith("-signature"))
    ]
    is_wrapper = len(attached) == 1 and attached[0].is_message
    if not is_wrapper or nodes[0].content_type == "multipart/report":
        return b""
    return attached[0].part.payload().lstrip()


def _message(parsed: _Parsed, delivery: Delivery) -> Message:
    content = read_content(parsed.nodes[0], Content())
    text = " ".join(content.texts)[:ENOUGH_CHARS]
    text, content.anchors = banners.without_banner(text, content.opening, content.anchors)
    images = varied(content.images, MAX_LINKS)
    room = MAX_LINKS - min(len(images), MAX_IMAGES_AMONG_MANY_LINKS)
    anchors = varied([target for target, _ in content.anchors] + links_in(text), room)
    images = varied((image for image in images if image not in anchors), MAX_LINKS - len(anchors))
    tricks = disguises(text, " ".join(content.hidden), content.anchors, parsed.sender)
    headers = tuple(_kept_headers(parsed, delivery))
    authenticity, relayed = _authenticate(parsed, Message(headers, sender=parsed.sender), delivery)
    signers = [f"signed by {signer}" for signer in _signers(parsed.fields, "dkim-signature")[:3]]
    traits = [*signers, *relayed, *tricks, *build_traits(parsed.nodes)]
    text = banners.less_known(without_queries(text), delivery.banners)[:MAX_TEXT_BYTES]
    return Message(
        headers=headers,
        text=text.encode()[:MAX_TEXT_BYTES].decode(errors="ignore"),
        links=(*anchors, *images),
        traits=tuple(dict.fromkeys(trait[:MAX_TRAIT_CHARS] for trait in traits))[:MAX_TRAITS],
        sender=parsed.sender,
        authenticity=authenticity,
        image_count=len(images),
    )


def _authenticate(
    parsed: _Parsed, message: Message, delivery: Delivery
) -> tuple[Authenticity, list[str]]:
    bridged = BRIDGE_ID in parsed.nodes[0].part.header.get("references", "")
    results = authentication.own_results(
        parsed.reports, parsed.hops, delivery.reporter, bridged=bridged
    )
    provider = {route.operator(hop.by) for hop in parsed.hops}
    sealers = map(route.operator, _signers(parsed.fields, "arc-seal"))
    others = [sealer for sealer in sealers if sealer not in provider]
    return authentication.authenticate(results, others, message, delivery.relays)


def _kept_headers(parsed: _Parsed, delivery: Delivery) -> Iterator[tuple[str, str]]:
    fields, header = parsed.fields, parsed.nodes[0].part.header
    for name in dict.fromkeys([*(n for n, _ in fields if n in _KEPT_HEADERS), "references"]):
        if name == "references":
            if thread := _thread(parsed):
                yield name, thread
            continue
        value = header_text(header[name])
        if name == "subject":
            value = banners.subject_without_tags(value, delivery.subject_tags)
        elif name == "in-reply-to" and value == header_text(header.get("message-id", "")):
            continue
        value = value if name in _IDENTIFIERS else header_without_queries(name, value)
        yield name, value[:MAX_VALUE_CHARS]
    # After the semicolon comes a date. The last lines are the ones nearest the sender.
    for line in [value for name, value in fields if name == "received"][-MAX_RECEIVED_LINES:]:
        yield "received", header_text(line.partition(";")[0])[:MAX_VALUE_CHARS]


def _thread(parsed: _Parsed) -> str:
    """The start of a thread and its latest messages. A bounce follows the mail that it returns."""
    parts = [node.part for node in parsed.nodes]
    header = parts[0].header
    written = header.get("references", "").encode(errors="surrogateescape")
    if origin.is_bounce(header, parts, parsed.sender):
        bodies = (node.part.payload() for node in parsed.nodes if not node.children)
        returned = next(filter(None, (re.search(_RETURNED_ID, body) for body in bodies)), None)
        written += b" " + returned[1] if returned else b""
    found = earlier_ids(written.decode(errors="replace"), header.get("message-id", ""))
    ids = list(dict.fromkeys(found))
    del ids[FIRST_REFERENCES:-LAST_REFERENCES]
    return " ".join(f"<{each[:MAX_VALUE_CHARS]}>" for each in ids)


def _signers(fields: Fields, header: str) -> list[str]:
    found = (_SIGNING_DOMAIN.search(value) for name, value in fields if name == header)
    return [match[1].lower() for match in found if match]
