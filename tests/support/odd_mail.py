"""Malformed and outsized spam. Each holds WORDS somewhere that a reader should find them."""

import base64

WORDS = b"Claim your cash prize now! Act now, it is 100% free and guaranteed!"
HTML = b"Content-Type: text/html\r\n\r\n"
BASE64 = b"Content-Transfer-Encoding: base64\r\n\r\n"


def multipart(parts, subtype=b"mixed"):
    body = b"".join(b"--b\r\n" + part + b"\r\n" for part in parts)
    return b"Content-Type: multipart/" + subtype + b"; boundary=b\r\n\r\n" + body + b"--b--\r\n"


def nested(depth):
    layer = b"Content-Type: multipart/mixed; boundary=b%d\r\n\r\n--b%d\r\n"
    return b"".join(layer % (level, level) for level in range(depth))


def attachment(megabytes):
    lines = (b"QUFB" * 19 + b"\r\n") * (megabytes * 13_000)
    return b"Content-Type: application/zip\r\n" + BASE64 + lines


ODD = {
    "no boundary": lambda: b"Content-Type: multipart/mixed\r\n\r\n" + WORDS,
    "wrong boundary": lambda: (
        b"Content-Type: multipart/mixed; boundary=x\r\n\r\n--y\r\n\r\n" + WORDS
    ),
    "broken boundary": lambda: (
        b"Content-Type: multipart/mixed; boundary*=a; boundary*0=b\r\n\r\n" + WORDS
    ),
    "unknown charset": lambda: b"Content-Type: text/plain; charset=\xff-9\r\n\r\n" + WORDS,
    "false charset": lambda: b"Content-Type: text/plain; charset=utf-8\r\n\r\n\xe9\xe8 " + WORDS,
    "broken encoded words": lambda: b"Subject: =?utf-8?b?A?= =?x?q?=FF\r\n\r\n" + WORDS,
    "empty headers": lambda: b"From:\r\nTo: a@\r\nSubject:\r\nMessage-ID: <>\r\n\r\n" + WORDS,
    "stray header line": lambda: b"Subject : a\r\nstray\r\n" + BASE64 + base64.b64encode(WORDS),
    "no headers": lambda: WORDS,
    "no body": lambda: b"Subject: " + WORDS,
    "cut base64": lambda: BASE64 + base64.b64encode(WORDS + b" and more text")[:101],
    "false base64": lambda: b"Subject: " + WORDS + b"\r\n" + BASE64 + b"Not encoded at all!",
    "padded base64": lambda: BASE64 + b"IA==" + base64.b64encode(WORDS),
    "nested parts": lambda: nested(2000) + b"\r\n" + WORDS,
    "nested, then empty lines": lambda: nested(50) + b"\r\n" + WORDS + b"\n" * 120_000,
    "nested messages": lambda: b"Content-Type: message/rfc822\r\n\r\n" * 3000 + WORDS,
    "many parts": lambda: multipart([b""] * 12_000 + [b"\r\n" + WORDS]),
    "many HTML parts": lambda: multipart([HTML + b"<p>"] * 3000 + [HTML + WORDS]),
    "nested tags": lambda: HTML + b"<div>" * 25_000 + WORDS,
    "unclosed tags": lambda: HTML + WORDS + b"<a " * 40_000,
    "reopened tags": lambda: (
        HTML + b"<p>" + b"".join(b"<b id=%d>" % n for n in range(3000)) + b"<p> " * 3000 + WORDS
    ),
    "reopened tags in many parts": lambda: multipart(
        [HTML + b"<p>" + b"".join(b"<b %x>" % n for n in range(700)) + b"<p> " * 800] * 14
        + [HTML + WORDS]
    ),
    "reopened link": lambda: (
        b"Received: by a\r\n"
        + HTML
        + b"<p><a style='%s'>" % (b"top:1;" * 15_000)
        + b"<p> " * 5900
        + WORDS
    ),
    "descendant selectors": lambda: (
        HTML + b"<style>p div div div div {display:none}</style>" + b"<div>" * 3000 + WORDS
    ),
    "escaped selector": lambda: (
        HTML + b"<style>q\\[ div div div div[a]{display:none}</style>" + b"<div a>x " * 400 + WORDS
    ),
    "unclosed style rules": lambda: HTML + b"<style>" + b"@media a{" * 12_000 + b"</style>" + WORDS,
    "half a character in a file name": lambda: (
        b"Content-Disposition: inline; filename*=utf-7''+2AA-\r\n\r\n" + WORDS
    ),
    "hidden tags": lambda: HTML + b"<div hidden>" * 9000 + WORDS,
    "semicolons": lambda: b"Content-Type: text/plain" + b";" * 60_000 + b"\r\n\r\n" + WORDS,
    "parentheses": lambda: (
        b"From: " + b"(" * 4000 + b"\r\nTo: " + b'"\\' * 2000 + b"\r\n\r\n" + WORDS
    ),
    "encoded words": lambda: (b"Received: " + b"=?a?q?" * 650 + b"\r\n") * 30 + b"\r\n" + WORDS,
    "50 MB attachment": lambda: multipart([b"\r\n" + WORDS, attachment(50)]),
}
