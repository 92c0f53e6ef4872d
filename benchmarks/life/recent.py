"""Real mail of the `today` and `world` corpora, by kind, and re-sent under other addresses."""

import email
import email.policy
import functools
import random
import re
from collections.abc import Iterable, Mapping
from email.message import EmailMessage
from email.utils import formataddr, parseaddr
from pathlib import Path

from benchmarks.life.streams import letter
from benchmarks.life.world import GOOD, SPAM

FIRST_LETTER, NOTICE, MAILING = "first letter", "notice", "mailing"
OTHER_SPAM, SPANISH, SPANISH_SPAM = "other spam", "Spanish", "Spanish spam"

_LISTS = ("ceph-devel", "driverdev-devel", "kasan-dev", "linux-hams", "linux-ntb", "linux-sctp")
_NO_LETTER = re.compile(r"(?i)^(re|aw|fwd?):|patch|syzbot|\b(git|jira|bot|bugzilla|jenkins|lkp)\b")
_LIST_FOOTER = re.compile(r"-{20,}\s+To unsubscribe, e-mail:.*", re.DOTALL)
_SPANISH = re.compile(rb" (usted|nuestros?|empresa|saludos|gracias|puede) ")


def load(folder: Path, seed: int) -> dict[str, list[bytes]]:
    """Shuffled. GOOD is replies on lists, by nobody who wrote one of the first letters."""
    chance = random.Random(seed)

    def pile(*patterns: str) -> list[bytes]:
        return shuffled(path for each in patterns for path in sorted(folder.glob(f"{each}/*.eml")))

    def shuffled(paths: Iterable[Path]) -> list[bytes]:
        mail = [_as_ours(path.read_bytes()) for path in paths]
        return chance.sample(mail, len(mail))

    rows = [line.split("\t") for line in (folder / "today-kinds.tsv").read_text().splitlines()]
    commercial = {
        kind: shuffled(folder / path for its, path in rows if its == kind)
        for kind in (NOTICE, MAILING)
    }
    posts = pile("today/good/letters", *(f"world/good/{each}" for each in _LISTS))
    first = {_sender(raw): raw for raw in posts if _is_first_letter(raw)}
    other_spam = pile("world/spam/*")
    return {
        GOOD: [raw for raw in posts if _sender(raw) not in first],
        SPAM: pile("today/spam/*"),
        FIRST_LETTER: [_off_list(chance, raw) for raw in first.values()],
        NOTICE: commercial[NOTICE] + pile("today/good/notices"),
        MAILING: commercial[MAILING],
        OTHER_SPAM: other_spam,
        SPANISH: [raw for raw in pile("world/good/spanish") if _is_first_letter(raw)],
        SPANISH_SPAM: [*{_sender(raw): raw for raw in filter(_is_spanish, other_spam)}.values()],
    }


def resent(
    chance: random.Random, raw: bytes, headers: Mapping[str, str], footer: str = ""
) -> bytes:
    """Its subject and text under these headers, but List-Unsubscribe only if it had one."""
    original = _parsed(raw)
    headers = {"Subject": _subject(original), **headers}
    if "List-Unsubscribe" not in original:
        headers.pop("List-Unsubscribe", None)
    text, subtype = _body(original, "html", "plain")
    text, closed = re.subn(r"(?i)</body>", f"<p>{footer}</p></body>", text, count=1)
    return letter(chance, headers, text if closed else f"{text}\n{footer}", subtype=subtype)


def _off_list(chance: random.Random, raw: bytes) -> bytes:
    """As if written to the user alone: without the list's headers, tag and footer."""
    original = _parsed(raw)
    name = parseaddr(str(original["From"]))[0]
    headers = {
        "From": formataddr((name, _sender(raw))),
        "Subject": re.sub(r"^\[\w+@\w+\] *", "", _subject(original)),
    }
    text, subtype = _body(original, "plain", "html")
    return letter(chance, headers, _LIST_FOOTER.sub("", text), subtype=subtype)


def _as_ours(raw: bytes) -> bytes:
    raw = raw.replace(b"\0", b"").replace(b"mx.example.org", b"mx.home.example")
    return raw.replace(b"me@example.org", b"you@home.example")


def _is_first_letter(raw: bytes) -> bool:
    head = _head(raw)
    is_reply = "In-Reply-To" in head or "References" in head
    return not is_reply and not _NO_LETTER.search(f"{head['Subject']} {head['From']}")


def _sender(raw: bytes) -> str:
    return parseaddr(str(_head(raw)["From"]))[1].lower().removesuffix(".invalid")


@functools.cache
def _head(raw: bytes) -> email.message.Message:
    return email.message_from_bytes(re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[0])


def _parsed(raw: bytes) -> EmailMessage:
    return email.message_from_bytes(raw, policy=email.policy.default)


def _subject(message: EmailMessage) -> str:
    return " ".join(str(message["Subject"] or "").split())


def _body(message: EmailMessage, *preferred: str) -> tuple[str, str]:
    """The text, and its subtype."""
    part = message.get_body(preferred)
    return (part.get_content(), part.get_content_subtype()) if part else ("", "plain")


def _is_spanish(raw: bytes) -> bool:
    return len(set(_SPANISH.findall(raw))) > 1
