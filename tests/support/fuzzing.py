"""Hostile input for the readers: a few pieces of syntax, repeated until the input is full.

Repetition is what finds a cost that grows faster than the input. `{n}` stands for a counter.
"""

import random
import tempfile
from pathlib import Path

from imapsort.contacts import read_contacts
from imapsort.mail.reader import read

_TAGS = """a b i font div p table tr td select option svg math template form li h1 button title
style script textarea frameset nobr img br body""".split()
HTML = [
    *(form.replace("T", tag) for tag in _TAGS for form in ("<T>", "</T>", "<T id={n}>")),
    *"< > </ <! <!-- --> <![CDATA[ & &# &#x &amp ; = ' \" / x 9 é \0".split(),
    *(" ", "\n", "<a ", " a{n}=b", " hidden", "<a href=//h{n}.example>www.{n}.example</a>"),
    *("<b style='color:#{n}'>", "<p class='a b{n}'>", "<a href=//", "www.", "一{c}", "."),
]
CSS = [
    *"{ } ; : , ( ) [ ] > + ~ * . # ! @ \\ \\[ /* */ ' - 0 9 .5 % px a div .a .b{n} [a] é".split(),
    *"@media not( :not( :has( color: rgb( hsl( font: opacity: transform: scale( translate(".split(),
    *(" ", " div", "{display:none}", "{color:#{n}}", "margin:-", "clip:rect(", "calc(", "url("),
]
MIME = [
    *"-- --b ; = * *{n} \" ' ( ) < > @ , : \\ =? ?= =?utf-8?b? ?q? % . a 9 é [ ] { } +".split(),
    *("\n", "\r", "\n\n", " ", "\n ", "\n--b\n", "\n--b{n}\n", "boundary=b{n}", "name*{n}*="),
    *("Content-Type: multipart/mixed; boundary=b\n", "Content-Type: message/rfc822\n\n"),
    *("\n--b\nContent-Type: text/html\n\n", "<b id={n}>", "<p>", "From: ", "Received: from a by "),
    *("dmarc=fail", "arc=pass", "[spam]", "[EXT]", "external", "http://", "www.", "?", "#", "{c}"),
    *("Message-ID:", "Content-Transfer-Encoding: base64\n", "charset=utf-7", "xn--", "<a{n}@b>"),
]
CARDS = [
    *'; : , = " \\ @ . a ( ) X- =41 é {c} CHARSET=punycode QUOTED-PRINTABLE a{n}@b.example'.split(),
    *("\n", "\n ", "=\n", " ", "\t", "BEGIN:VCARD\n", "END:VCARD\n", "\nEMAIL", "\nFN:", "\nN:"),
]
_HEADERS = """Subject From To References In-Reply-To Date Received Content-Type Content-Disposition
Authentication-Results List-Id List-Unsubscribe DKIM-Signature ARC-Seal""".split()
_PAGE = "Content-Type: text/html; charset=utf-8\n\n"
_ELEMENTS = "'></style>" + "<div a class='a b1'>x" * 200

# For each reader: the pieces, and the frames in which they are put in place of the ellipsis.
_FORMATS = {
    "html": (HTML, [_PAGE + "…"]),
    "css": (CSS, [_PAGE + start + "…" + _ELEMENTS for start in ("<style>", "<p style='")]),
    "mime": (
        MIME,
        [f"Received: by a\n{name}: …\n\nHello" for name in _HEADERS]
        + ["…", "From: mailer-daemon@a\n\n…"]
        + ["Content-Type: multipart/mixed; boundary=b\n\n--b\n…"] * 6,
    ),
    "contacts": (CARDS, ["BEGIN:VCARD\nEMAIL…", "BEGIN:VCARD\nEMAIL:a@…", "Name,Email\n…"]),
}
FORMATS = list(_FORMATS)


def hostile(format_: str, seed: int, size: int) -> bytes:
    """About `size` bytes: up to three runs, each of a few pieces over and over."""
    chance = random.Random(f"{format_} {seed}")
    pieces, frames = _FORMATS[format_]
    runs, text = chance.randint(1, 3), ""
    for _ in range(runs):
        text += "".join(chance.choices(pieces, k=chance.randrange(3)))
        unit = "".join(chance.choices(pieces, k=chance.randint(1, 4)))
        for number in range(size // runs // len(unit.encode())):
            text += unit.replace("{n}", str(number)).replace("{c}", chr(0x4E00 + number % 20_000))
    return chance.choice(frames).replace("…", text).encode()


def feed(format_: str, data: bytes) -> object:
    if format_ != "contacts":
        return read(data).message.to_excerpt()
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        return read_contacts(Path(file.name))
