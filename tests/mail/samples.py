"""Made-up messages of many builds, whose keys a release computed (golden_keys.json)."""

import base64
from pathlib import Path

from tests.support.odd_mail import BASE64, HTML, multipart, nested

CASES = Path(__file__).parent / "cases"
RECEIVED = b"Received: from a.example\r\n\tby mx.home.example; Mon, 16 Nov 2026 10:00:00 +0000\r\n"

HEADERS = {
    "usual": b"From: Ann <Ann@Friend.example>\r\nTo: me@home.example, B <b@home.example>\r\n"
    b"Date: Mon, 16 Nov 2026 09:59:00 +0100\r\nMessage-ID: <A.1@friend.example>\r\nSubject: Hi",
    "repeated fields": b"Subject: one\r\nSubject: two\r\nFrom: a@b.example\r\nFrom: c@d.example",
    "comments and groups": b'From: "x@y.example" (z@y.example) <a@b.example>\r\nTo: us: a@b, c@d;',
    "quoted local part": b'From: "ann.b"@friend.example\r\nTo: "a b"@home.example',
    "8-bit address": b"From: J\xc3\x96rg@b.example\r\nTo: j\xf6rg@b.example",
    "long address": b"From: " + b"a" * 400 + b"@b.example",
    "many recipients": b"To: " + b",\r\n ".join(b"user%d@home.example" % n for n in range(400)),
    "bare id": b"Message-ID:  abc@b.example (added)",
    "old date": b"Date: 1 Jan 99 10:00 EST",
    "no date at all": b"Date: yesterday",
    "encoded words": b"Subject: =?utf-8?q?Gr=C3?=\r\n =?utf-8?b?vMOfZQ==?= =?koi8-r?b?xME=?= x",
    "iso-2022-jp words": b"Subject: =?iso-2022-jp?b?GyRCJDMbKEI=?= =?iso-2022-jp?b?GyRCJDMbKEI=?=",
    "broken encoded word": b"Subject: =?utf-8?b?A?= =?x?q?=FF",
    "raw latin-1 subject": b"Subject: Gr\xfc\xdfe",
    "invisible characters": "Subject: V\u200bia\u00adgra \u2800\u3164".encode(),
    "filter tags": b"Subject: ***SPAM*** [Possible Junk 5.1]: Offer [spam]",
    "other tags": b"Subject: [EXTERNAL] [list] Offer",
    "long subject": b"Subject: [SPAM] " + b"word " * 100,
    "link in the subject": b"Subject: see https://a.example/b?token=1#c",
    "stray line": b"Subject : a\r\nstray\r\nTo: a@b.example",
}
TEXT = b"Content-Type: text/plain; charset=%s\r\n\r\n"
BODIES = {
    "empty": b"\r\n",
    "link with a query": b"\r\nGo to https://a.example/b?token=1#c now",
    "long text": b"\r\n" + "größer ".encode() * 2000,
    "windows-1252": TEXT % b"iso-8859-1" + b"5 \x80 f\xfcr",
    "gbk": TEXT % b"gb2312" + "你好".encode("gbk"),
    "utf-16 part": multipart([TEXT % b"utf-16" + "Grüße".encode("utf-16")]),
    "unknown charset": TEXT % b"x-9" + b"caf\xe9",
    "quoted-printable": b"Content-Transfer-Encoding: quoted-printable\r\n\r\nK=C3=A4=\r\nse",
    "cut base64": BASE64 + b"IA==" + base64.b64encode(b"some words here")[:13],
    "html": HTML + b"<title>T</title><style>.a{display:none}</style><p class=a>V<b>ia</b>gra<br>"
    b"&euro;<div hidden>x</div><p style='DISPLAY: none'>y<p style=font-size:0>z",
    "html all hidden": HTML + b"<div hidden>words</div><img src=a>",
    "html out of order": HTML + b"<table><b>a<tr><td>b</td>c</b></table><p><i hidden>d<p>e",
    "html past the tag limit": HTML + b"<br>" * 6100 + b"<div hidden>a &amp; b</div>",
    "html anchors left open": HTML + b"a<p><a hidden>b<p>c</a>d<a><i hidden><div>e<li>f</a>g",
    "html tables": HTML + b"a<table hidden>b<td>c<table><tr>d<th hidden>e<td>f</table></table>g",
    "html lists and forms": HTML + b"<li hidden>a<li>b<form hidden><h1>c</form>d</h2>e<dd>f",
    "html quirks": HTML + b"a<p hidden>b<table><td>c</table>d",
    "html without quirks": HTML + b"<!DOCTYPE html>a<p hidden>b<table><td>c</table>d",
    "html references": HTML + b"&notit; &amp &#x80;&#0;&#1114112;&#xD800;&zz; <!--a--!>b<?c>d</ e>",
    "html raw text": HTML + b"<xmp>&lt;<u></xmp><textarea>\n&lt;</textarea><template>a</template>",
    "html frames": HTML + b"<title>a</title><frameset>b<noframes>c</noframes></frameset>d",
    "html with svg": HTML + b"<svg><g hidden/><title>a</title><![CDATA[b]]><g hidden>c<p>d",
    "user-defined charset": TEXT % b"x-user-defined" + b"caf\xe9",
    "long html": HTML + b"<td>word</td>" * 1500,
    "alternatives": multipart([b"\r\nplain", HTML + b"<p>rich"], b"alternative"),
    "empty last alternative": multipart([b"\r\nplain", HTML + b"<img src=a>"], b"alternative"),
    "text attachment": multipart([b"\r\na", b"Content-Disposition: attachment\r\n\r\nb"]),
    "binary attachment": multipart([b"\r\na", b"Content-Type: image/png\r\n\r\nb"]),
    "attached message": multipart([b"Content-Type: message/rfc822\r\n\r\nSubject: a\r\n\r\nb"]),
    "encoded attached message": multipart(
        [b"Content-Type: message/rfc822\r\n" + BASE64 + base64.b64encode(b"Subject: a\n\nb")]
    ),
    "digest": multipart([b"\r\nSubject: a\r\n\r\nb"], b"digest"),
    "bounce": multipart(
        [b"\r\nSorry", b"Content-Type: message/delivery-status\r\n\r\nA: b\r\n\r\nC: d\r\nodd"],
        b"report",
    ),
    "part without a header": multipart([b"straight in", b"Note: a\r\nFrom here\r\n\r\non"]),
    "preamble and epilogue": multipart([b"\r\na"]).replace(b"--b\r\n", b"pre\r\n--b \r\n") + b"end",
    "doubled boundaries": multipart([b"--b--\r\n\r\na", b"\r\nb\r\n--bb"]),
    "closed before it began": b"Content-Type: multipart/mixed; boundary=b\r\n\r\na\r\n--b--\r\nb",
    "no boundary": b"Content-Type: multipart/mixed\r\n" + BASE64 + b"--y\r\nContent-Id: 1\r\nYQ==",
    "broken boundary": b"Content-Type: multipart/mixed; boundary*=a; boundary*0=b\r\n\r\na",
    "bare carriage returns": b"Content-Type: multipart/mixed; boundary=b\n\n--b\rA: b\r\rc\r--b--",
    "nested too deeply": nested(20) + b"\r\nwords",
    "text past the download": multipart([b"\r\na", b"\r\n" + b" " * 140_000, b"\r\nb"]),
}


def samples():
    found = {name: header + b"\r\n\r\nHello" for name, header in HEADERS.items()}
    found |= {name: b"Subject: Hi\r\n" + body for name, body in BODIES.items()}
    found |= {path.stem: path.read_bytes() for path in sorted(CASES.glob("reading/*.eml"))}
    found |= {f"{name}, received": RECEIVED + found[name] for name in [*HEADERS, "html"]}
    found["no header"] = b"Just some words"
    found["byte order mark"] = b"\xef\xbb\xbf" + found["usual"]
    found["mbox line"] = b"From a@b.example Mon Nov 16 10:00:00 2026\n" + found["usual"]
    found["empty Received"] = b"Received:\r\n" + found["usual"]
    found["two Received"] = b"Received: by \xff" + b"x" * 5000 + b"\r\n" + found["usual, received"]
    return found
