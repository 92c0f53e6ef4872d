"""Compose whole messages from the samples in model_written/, whose README gives the format."""

import html
import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from pathlib import Path

SAMPLES = Path(__file__).parent / "model_written"
RECIPIENT = "me@example.org"
RECEIVING_HOST = "mx.example.org"
FIRST_DATE = datetime(2025, 1, 1, tzinfo=UTC)

HEADING = re.compile(
    r"(?P<label>ham|spam) (?P<kind>letter|notice|post|bulk) (?P<name>[^<]*)<(?P<address>\S+@\S+)>"
    r"(?P<options>(?: (?:noauth|forged|(?:reply|link|file)=\S+))*)"
)
LINK = re.compile(r"\[([^\]]+)\]")
# Weights of plain text alone, both forms, and HTML alone.
FORMS = {"letter": (35, 55, 10), "notice": (15, 50, 35), "post": (50, 50, 0), "bulk": (5, 65, 30)}
ATTACHMENT_TYPES = {
    "pdf": "application/pdf",
    "zip": "application/zip",
    "jpg": "image/jpeg",
    "html": "text/html",
}


@dataclass(frozen=True)
class Sample:
    """What a message says and who sends it. It has no label, so no header can depend on one."""

    kind: str
    sender: Address
    options: dict[str, str]
    subject: str
    body: str


def load() -> list[tuple[str, str, bytes]]:
    """Every sample as its label ("ham" or "spam"), its language and a whole raw message."""
    return [(label, language, compose(sample)) for label, language, sample in samples()]


def samples() -> list[tuple[str, str, Sample]]:
    found = []
    for path in sorted(SAMPLES.glob("*.txt")):
        language = path.stem.partition("-")[0]
        for entry in re.split(r"^= ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            label, sample = parse(entry)
            found.append((label, language, sample))
    return found


def parse(entry: str) -> tuple[str, Sample]:
    heading, subject, body = entry.strip().split("\n", 2)
    match = HEADING.fullmatch(heading)
    if match is None:
        raise ValueError(f"Not a sample's heading: {heading!r}")
    user, domain = match["address"].split("@")
    sender = Address(match["name"].strip(), user, domain)
    options = dict(word.partition("=")[::2] for word in match["options"].split())
    return match["label"], Sample(match["kind"], sender, options, subject, body)


def compose(sample: Sample) -> bytes:
    draw = random.Random(sample.subject + sample.body)
    message = EmailMessage(SMTP.clone(max_line_length=200))
    link_host = sample.options.get("link", sample.sender.domain)
    add_delivery_headers(message, sample, draw)
    message["From"] = sample.sender
    message["To"] = RECIPIENT
    message["Subject"] = sample.subject
    if "reply" in sample.options:
        message["Reply-To"] = sample.options["reply"]
    if sample.kind == "bulk" and draw.random() < 0.85:
        message["List-Unsubscribe"] = f"<https://{link_host}/{token(draw)}>"
        if draw.random() < 0.7:
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    if sample.kind == "post":
        message["List-Id"] = f"<{token(draw)}.{link_host}>"
        message["List-Post"] = f"<mailto:{token(draw)}@{link_host}>"
        message["List-Unsubscribe"] = f"<https://{link_host}/{token(draw)}>"
    add_body(message, sample, link_host, draw)
    if "file" in sample.options:
        add_attachment(message, sample.options["file"])
    for part in message.walk():
        if part.is_multipart():
            part.set_boundary(token(draw))
    return message.as_bytes()


def token(draw: random.Random) -> str:
    return draw.randbytes(draw.randint(6, 14)).hex()


def add_delivery_headers(message: EmailMessage, sample: Sample, draw: random.Random) -> None:
    domain = sample.sender.domain
    date = format_datetime(FIRST_DATE + timedelta(seconds=draw.randrange(365 * 86400)))
    relay = f"{draw.choice(['mail', 'smtp', 'out', 'mta'])}.{domain}"
    if "forged" in sample.options:
        results = f"dkim=none; spf=fail smtp.mailfrom={domain}; dmarc=fail header.from={domain}"
    elif "noauth" in sample.options:
        results = f"dkim=none; spf=none smtp.mailfrom={domain}; dmarc=none header.from={domain}"
    else:
        results = f"dkim=pass header.d={domain}"
        if draw.random() < 0.7:
            results += f"; spf=pass smtp.mailfrom={domain}; dmarc=pass header.from={domain}"
    message["Return-Path"] = f"<{sample.sender.addr_spec}>"
    message["Authentication-Results"] = f"{RECEIVING_HOST}; {results}"
    message["Received"] = (
        f"from {relay} ({relay} [203.0.113.{draw.randint(1, 254)}]) "
        f"by {RECEIVING_HOST} with ESMTPS id {token(draw)}; {date}"
    )
    message["Date"] = date
    message["Message-ID"] = f"<{token(draw)}@{draw.choice([domain, relay])}>"


def add_body(message: EmailMessage, sample: Sample, link_host: str, draw: random.Random) -> None:
    # 555-0100 to 555-0199 are set aside for fiction, and the wallet's address is not a valid one.
    text = sample.body.replace("#tel", f"{draw.randint(201, 989)}-555-01{draw.randrange(100):02}")
    text = text.replace("#wallet", f"bc1q{draw.randbytes(18).hex()}bb")
    url = f"https://{link_host}/{token(draw)}"
    plain = LINK.sub(rf"\1: {url}", text).replace("\n", "\n\n")
    lines = LINK.sub(rf'<a href="{url}">\1</a>', html.escape(text, quote=False)).splitlines()
    tag = draw.choice(["p", "div"])
    page = "\n".join(f"<{tag}>{line}</{tag}>" for line in lines)
    if sample.kind in ("notice", "bulk") and draw.random() < 0.7:
        logo = f'<img src="https://{link_host}/{token(draw)}.png" alt="">'
        page = f'<table width="600"><tr><td>{logo}</td></tr><tr><td>{page}</td></tr></table>'
    page = f"<html><body>{page}</body></html>"

    encoding = draw.choice(["quoted-printable", "quoted-printable", "8bit", "base64"])
    [form] = draw.choices(["plain", "both", "html"], FORMS[sample.kind])
    if form == "html":
        message.set_content(page, subtype="html", cte=encoding)
    else:
        message.set_content(plain, cte=encoding)
    if form == "both":
        message.add_alternative(page, subtype="html", cte=encoding)


def add_attachment(message: EmailMessage, name: str) -> None:
    """Attach a file of blanks: only its name and type are part of the sample."""
    content_type = ATTACHMENT_TYPES.get(name.rpartition(".")[2], "application/octet-stream")
    maintype, subtype = content_type.split("/")
    message.add_attachment(b" " * 300, maintype=maintype, subtype=subtype, filename=name)
