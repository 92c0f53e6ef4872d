"""Made-up mail, the same in every run of a test."""

import random
import re

from imapsort.demo import samples

chance = random.Random(0)
# In the future, so that it never comes to look like that of migrated mail.
DATE = "Thu, 01 Jan 2099 09:00:00 -0000"

# Unwanted, but worded like the good mail.
COLD_PITCH = samples.Template(
    "growth@outreach{n}.example",
    "Quick meeting about pipeline {n}?|Following up on pipeline {n}",
    "Could you review our pipeline webinar before Thursday?|Let me know if that time suits you.|"
    "Our team scales outbound synergy for your project.|Just circling back on my notes.",
)
# Wanted, but worded like the spam.
SEED_OFFER = samples.Template(
    "offers@seeds.example",
    "HUGE seed sale: save ${n} today|Claim your {n} free seeds now!",
    "Save 90% on tomato seeds today only!|Free shipping, buy now!|Limited offer, act now!|"
    "Click http://seeds.example/buy for your discount!|It is 100% free and guaranteed!",
)


def _make(kind, sender=None, to=None, subject=None, on_top="", body=None):
    raw = samples.compose(kind, chance)
    for name, value in {"From": sender, "To": to, "Subject": subject}.items():
        if value is not None:
            line = f"{name}: {value}\r".encode()
            raw = re.sub(rf"(?m)^{name}: .*".encode(), lambda _, line=line: line, raw, count=1)
    if body is not None:
        raw = raw.partition(b"\r\n\r\n")[0] + b"\r\n\r\n" + body.encode()
    return (f"{on_top}\r\n".encode() if on_top else b"") + raw


def ham(**fields):
    return _make(chance.choice(samples.GOOD), **fields)


def spam(**fields):
    return _make(chance.choice(samples.SPAM), **fields)


def pitch(**fields):
    """Spam that reads like the ham."""
    return _make(COLD_PITCH, **fields)


def prose():
    """Text with word frequencies like those of a language."""
    return " ".join(f"w{int(50_000 ** chance.random())}" for _ in range(200))


def many(make, number, **fields):
    return [make(**fields) for _ in range(number)]


def authentication(result):
    return f"Authentication-Results: mx.home.example; dmarc={result}"
