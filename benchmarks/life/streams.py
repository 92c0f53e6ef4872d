"""Model-written mail that comes in numbers: alerts, waves of spam, a shop, another filter."""

import random
from collections.abc import Mapping, Sequence
from email.message import EmailMessage
from email.utils import parseaddr

_WORDS = """river table garden silver window market yellow castle morning letter bridge forest
    engine pocket winter doctor button candle mirror planet orange basket ladder pencil harbour
    meadow velvet marble thunder blanket copper lantern saddle walnut feather anchor""".split()
_GOODS = (
    "boots lamps jackets kettles tents towels chairs backpacks candles gloves rugs mugs".split()
)
_PITCHES = """Our new {0} have landed, and they will not stay long.
    Save {n}% on {0} and {1} until Sunday night.
    This week the editors have picked {0} for every room and {1} for the road.
    Members get first choice of {0}, before anyone else.
    Last call for {1}: the final sizes are going at {n}% off.
    Treat yourself to the {0} that everyone is talking about.
    Buy two {1} and we will add a third for nothing.
    Back by popular demand, the {0} that sold out in spring.
    Cold days are coming, so stock up on {1} while prices are low.
    Gift ideas under ${n}, from {0} to {1}.""".splitlines()
_GREETINGS = """Thank you for signing up at {0}.
    Please confirm your address at https://{0}.example/confirm within two days.
    If you did not ask for this, you can ignore this message.
    Your user name is the address that this was sent to.
    To set a password, go to https://{0}.example/start and follow the steps.
    We are glad to have you on the mailing list of {0}.""".split("\n    ")
SHOP = "Harbour Goods <hello@harbourgoods.example>"
UNSUBSCRIBE = {"List-Unsubscribe": "<https://harbourgoods.example/leave>"}
FOOTER = "Harbour Goods, 4 Quay Street. Visit https://harbourgoods.example/shop or call us any day."


def compose(chance: random.Random, sender: str, subject: str, text: str, *headers: str) -> bytes:
    domain = sender.rpartition("@")[2].strip(">")
    lines = [
        f"Received: from mail.{domain} by relay.home.example",
        f"Message-ID: <{chance.getrandbits(64):x}@{domain}>",
        f"From: {sender}",
        "To: you@home.example",
        f"Subject: {subject}",
        *headers,
    ]
    return "\n".join([*lines, "", text, ""]).encode()


def letter(
    chance: random.Random,
    headers: Mapping[str, str],
    text: str,
    *,
    subtype: str = "plain",
    dmarc: str = "pass",
) -> bytes:
    """In any script, and with the provider's report unless `dmarc` is empty."""
    domain = parseaddr(headers["From"])[1].rpartition("@")[2]
    message = EmailMessage()
    if dmarc:
        message["Authentication-Results"] = (
            f"mx.home.example; dkim={dmarc} header.d={domain}; "
            f"spf={dmarc} smtp.mailfrom={domain}; dmarc={dmarc} header.from={domain}"
        )
    message["Message-ID"] = f"<{chance.getrandbits(64):x}@{domain}>"
    message["To"] = "you@home.example"
    for name, value in headers.items():
        message[name] = value
    message.set_content(text, subtype=subtype, cte="8bit")
    return message.as_bytes()


def alerts(chance: random.Random, number: int, *, hosts: int = 1) -> list[bytes]:
    def alert() -> bytes:
        host, job = f"web{chance.randrange(hosts)}", chance.choice(["backup", "rotate", "sync"])
        text = (
            f"Job {job} ended with status {chance.randrange(3)} after {chance.randrange(900)} s.\n"
            f"/dev/sda1 is at {chance.randrange(100)}% of its size, load {chance.random():.2f}."
        )
        subject = f"Cron <root@{host}> /usr/local/bin/{job}"
        return compose(chance, f"root@{host}.ops.example", subject, text)

    return [alert() for _ in range(number)]


def notices(chance: random.Random, number: int) -> list[bytes]:
    """A tracker's: each from another address, with another subject and some words of its own."""

    def notice() -> bytes:
        name, title = chance.choice(_WORDS), _padding(chance, 4)
        text = (
            f"{name} has changed the ticket {title}.\n\n{_padding(chance, 12)}\n\nYou get this "
            "because you are watching the project. Reply to this mail, or view it on the tracker."
        )
        sender = f"{name}+{_padding(chance, 2).replace(' ', '-')}@tracker.example"
        return compose(chance, sender, f"[tracker] {title}", text)

    return [notice() for _ in range(number)]


def wave(chance: random.Random, number: int, *, padding: int = 0) -> list[bytes]:
    """One text from changing senders. With `padding`, random words vary it and its subject."""

    def copy() -> bytes:
        name, site = chance.choice(_WORDS), _padding(chance, 3).replace(" ", "")
        text = (
            f"Dear {name}, we could not deliver your parcel {chance.randrange(10**8)} because a "
            f"fee is due. Pay now at http://{site}.example/pay or it will be returned at your "
            f"own cost in two days.\n{_padding(chance, padding)}"
        )
        subject = f"Parcel {chance.randrange(10**5)} is on hold {_padding(chance, padding // 20)}"
        return compose(chance, f"{name}@{site}.example", subject, text)

    return [copy() for _ in range(number)]


def mailings(chance: random.Random, number: int, *, rotating: bool = False) -> list[bytes]:
    """With `rotating`, each comes from a numbered address."""

    def mailing() -> bytes:
        subject, *body = (
            pitch.strip().format(*chance.sample(_GOODS, 2), n=chance.randrange(10, 70))
            for pitch in chance.sample(_PITCHES, 4)
        )
        text = "\n".join([*body, FOOTER, "Unsubscribe: https://harbourgoods.example/leave"])
        sender = SHOP
        if rotating:
            sender = SHOP.replace("hello@", f"news-{chance.randrange(10**4)}@mail.")
        return letter(chance, {"From": sender, "Subject": subject, **UNSUBSCRIBE}, text)

    return [mailing() for _ in range(number)]


def receipts(chance: random.Random, number: int) -> list[bytes]:
    """From the sender of the mailings. Every third is a password reset."""

    def receipt(index: int) -> bytes:
        serial = chance.randrange(10**5, 10**6)
        subject, text = (
            f"Your receipt for order {serial}",
            (
                f"Thank you for your order of {chance.choice(_GOODS)}. We have charged "
                f"${chance.randrange(9, 200)} to your card, and will write when it is on its way."
            ),
        )
        if index % 3 == 2:
            subject, text = "Reset your password", f"Enter the code {serial} to choose a new one."
        return letter(chance, {"From": SHOP, "Subject": subject}, f"{text}\n{FOOTER}")

    return [receipt(index) for index in range(number)]


def bounces(chance: random.Random, spam: Sequence[bytes]) -> list[bytes]:
    """From many servers, each quoting a spam that was sent in the user's name."""

    def bounce(raw: bytes) -> bytes:
        site = f"{_padding(chance, 2).replace(' ', '')}.example"
        text = (
            f"This is the mail system at {site}. Your message could not be delivered to "
            f"{chance.choice(_WORDS)}@{site}: 550 no such user. A copy of it follows.\n\nSPAM"
        )
        wrapper = compose(chance, f"mailer-daemon@{site}", "Undelivered mail returned", text)
        return wrapper.replace(b"\nSPAM\n", b"\n" + raw + b"\n")

    return list(map(bounce, spam))


def sign_ups(chance: random.Random, number: int) -> list[bytes]:
    """Real sites' greetings, after somebody has typed the user's address into all their forms."""

    def greeting() -> bytes:
        site = _padding(chance, 3).replace(" ", "")
        subject = chance.choice(["Welcome to {}", "Confirm your address at {}", "Your {} account"])
        text = " ".join(chance.sample(_GREETINGS, 3)).format(site)
        headers = {"From": f"noreply@{site}.example", "Subject": subject.format(site)}
        return letter(chance, headers, text)

    return [greeting() for _ in range(number)]


def invoices(chance: random.Random, number: int, dmarc: str) -> list[bytes]:
    def invoice() -> bytes:
        serial = chance.randrange(1000, 9999)
        text = (
            f"Dear customer, invoice {serial} for your water supply is ready. The amount of "
            f"${chance.randrange(20, 90)} will be taken from your account on the first of May."
        )
        headers = {"From": "billing@waterworks.example", "Subject": f"Invoice {serial}"}
        return letter(chance, headers, text, dmarc=dmarc)

    return [invoice() for _ in range(number)]


def report(chance: random.Random, spam: bytes) -> bytes:
    """Another filter's, with the spam attached."""
    text = (
        "--cut\nContent-Type: text/plain\n\nThe filter on mx.home.example has found the attached "
        f"message to be spam, with {chance.randrange(5, 30)} points where 5 are needed.\n\n"
        "--cut\nContent-Type: message/rfc822; x-spam-type=original\n\nSPAM\n--cut--"
    )
    headers = ("MIME-Version: 1.0", 'Content-Type: multipart/mixed; boundary="cut"')
    wrapper = compose(chance, "filter@mx.home.example", "Spam report", text, *headers)
    return wrapper.replace(b"\nSPAM\n", b"\n" + spam + b"\n")


def _padding(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words))
