"""Whose reports are believed, and what they say of the sender."""

from collections import Counter

import pytest

from imapsort.mail.authentication import UNKNOWN_RELAY, usual_reporter
from imapsort.mail.delivery import Delivery, learn
from imapsort.mail.message import Authenticity
from imapsort.mail.reader import read
from tests.mail.samples import CASES

FRIEND = "friend@pals.example"
RECEIVED = "Received: from out.pals.example by mx1.host.example; date"
RESULTS = "Authentication-Results: "


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([RESULTS + "any; dmarc=pass", RECEIVED], "authentic"),
        ([RECEIVED, RESULTS + "mx.host.example; dmarc=fail (p=none)"], "forged"),
        ([RECEIVED, RESULTS + "mx.sender.example; dmarc=pass"], "unknown"),
        (
            [RECEIVED, "Received: by b.sender.example", RESULTS + "b.sender.example; dmarc=pass"],
            "unknown",
        ),
        (
            [RESULTS + "host.example; dmarc=fail", RECEIVED, RESULTS + "host.example; dmarc=pass"],
            "forged",
        ),
        (
            [RESULTS + "host.example; spf=fail", RECEIVED, RESULTS + "host.example; dmarc=pass"],
            "forged",
        ),
        ([RESULTS + "host.example; spf=none (a; dmarc=pass)", RECEIVED], "unknown"),
        ([RESULTS + "host.example; dkim=pass header.d=other.example", RECEIVED], "unknown"),
        (
            [RESULTS + "host.example; spf=fail; dkim=pass header.i=@pals.example", RECEIVED],
            "authentic",
        ),
        (
            [
                "Received: by 2002:a05::1",
                "Received: by mx.google.com",
                RESULTS + "mx.google.com; dmarc=pass",
            ],
            "authentic",
        ),
        (
            ["Received: by a.prod.outlook.com", RESULTS + "spf=fail (x); dmarc=fail action=none"],
            "forged",
        ),
        (
            [
                "Received: by mx.host.example",
                RESULTS + "a.host.example; arc=none",
                RESULTS + "b.host.example; dmarc=fail",
            ],
            "forged",
        ),
    ],
)
def test_only_the_receiving_servers_own_results_count(lines, expected):
    raw = "\r\n".join([*lines, f"From: {FRIEND}", "", "Hello"]).encode()

    assert read(raw).message.authenticity is Authenticity(expected)


def reading(*lines, sender=FRIEND, trusted=None, relays=()):
    return read(
        "\r\n".join([*lines, f"From: {sender}", "", "Hello"]).encode(), Delivery(trusted, relays)
    )


PROVIDERS = {
    "ms-2026-fail": "forged",
    "ms-2026-pass": "authentic",
    "icloud-2026-fail": "forged",
    "icloud-2026-pass": "authentic",
    "icloud-2026-relay-report": "forged",
    "opendmarc-named": "forged",
    "proton-nodmarc-dkim": "authentic",
    "stalwart-helo-none-mailfrom-fail": "forged",
    "stalwart-helo-fail-only": "unknown",
    "gmail-list-arc-pass": "unknown",
    "gmail-list-envelope-spf-fail": "unknown",
    "silent-server-report-below-senders-hop": "unknown",
}


@pytest.mark.parametrize("name", PROVIDERS)
def test_the_layouts_of_providers(name):
    raw = (CASES / "authentication" / f"{name}.eml").read_bytes()

    assert read(raw).message.authenticity == PROVIDERS[name]


@pytest.mark.parametrize("name", [name for name in PROVIDERS if "silent" not in name])
def test_learning_a_providers_name_changes_nothing_that_was_right(name):
    raw = (CASES / "authentication" / f"{name}.eml").read_bytes()
    learned = usual_reporter({read(raw).reporters[0]: 50}, 50)

    assert read(raw, Delivery(learned)).message.authenticity == PROVIDERS[name]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ("spf=none (a (b) c; dmarc=pass)", "unknown"),
        ("spf=none (a \\) c; dmarc=pass)", "unknown"),
        ('spf=pass smtp.mailfrom="a; dmarc=pass b"@bad.example', "unknown"),
        ('spf=pass smtp.mailfrom="a@pals.example"@bad.example', "unknown"),
        ('spf=pass smtp.mailfrom="a=b@mail.pals.example"', "authentic"),
        ('spf=pass smtp.mailfrom="("@bad.example; dmarc=fail', "forged"),
        ("spf=pass smtp.helo=pals.example", "unknown"),
        ("spf=softfail smtp.mailfrom=pals.example", "unknown"),
        ("dkim=fail header.d=a.example; DKIM/1 = Pass header.d=Pals.example", "authentic"),
        ("dmarc=pass header.from=other.example", "unknown"),
        ("arc=pass (i=1 dmarc=fail); dmarc=fail", "forged"),
        ("arc=fail; dmarc=fail", "forged"),
        ("arc=pass; spf=fail smtp.mailfrom=pals.example", "unknown"),
    ],
)
def test_what_a_report_says(results, expected):
    assert reading(f"{RESULTS}host.example; {results}", RECEIVED).message.authenticity == expected


@pytest.mark.parametrize("suffix", ["me.uk", "github.io"])
def test_neighbours_under_a_public_suffix_do_not_vouch_for_each_other(suffix):
    report = f"{RESULTS}host.example; dkim=pass header.d=a.{suffix}"

    assert reading(report, sender=f"x@b.{suffix}").message.authenticity == "unknown"
    assert reading(report, sender=f"x@mail.a.{suffix}").message.authenticity == "authentic"


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ("dkim=pass header.d=club.example; dmarc=fail (p=none)", "unknown"),
        ("dkim=pass header.d=club.example; dmarc=fail (p=reject)", "forged"),
        ("dkim=pass header.d=bad.example; dmarc=fail (p=none)", "forged"),
    ],
)
def test_a_list_that_proves_its_own_name_may_break_dmarc(results, expected):
    lines = [f"{RESULTS}host.example; {results}", RECEIVED, "List-Id: <talk.club.example>"]

    assert reading(*lines).message.authenticity == expected


@pytest.mark.parametrize(
    ("hop", "expected"),
    [
        ("from localhost (localhost [127.0.0.1]) by mx.host.example", "authentic"),
        ("from in.host.example (in.host.example [192.0.2.1]) by mx.host.example", "authentic"),
        ("from proxy.host.test ([192.0.2.1]) by store.host.example with LMTP", "authentic"),
        ("from in.host.example (unknown [192.0.2.9]) by mx.host.example", "unknown"),
        ("from [127.0.0.1] (bad.example [192.0.2.9]) by mx.host.example", "unknown"),
        ("from [192.0.2.9] (helo=[10.0.0.1]) by mx.host.example", "unknown"),
        ("from unknown (HELO localhost) (192.0.2.9) by mx.host.example", "unknown"),
    ],
)
def test_any_name_counts_between_the_providers_own_lines_and_a_greeting_fakes_none(hop, expected):
    lines = [f"Received: {hop}; date", RESULTS + "filter; dmarc=pass", RECEIVED]

    assert reading(*lines).message.authenticity == expected


def test_a_sender_cannot_add_to_a_complete_report():
    own = RESULTS + "host.example; spf=none; dmarc=none"
    added = RESULTS + "host.example; dkim=pass header.d=pals.example"

    assert reading(RECEIVED, own, added).message.authenticity == "unknown"


def test_each_signature_may_have_a_report_of_its_own():
    lines = [f"{RESULTS}host.example; dkim=pass header.d={name}.example" for name in ("a", "pals")]

    assert reading(*lines, RECEIVED).message.authenticity == "authentic"


def test_a_learned_name_alone_is_believed_and_only_in_its_place():
    failed, passed = RESULTS + "mx.odd.example; dmarc=fail", RESULTS + "mx.odd.example; dmarc=pass"
    usual = reading(RECEIVED, failed)
    learned = usual_reporter(Counter(usual.reporters * 30), 32)

    def verdict(*lines):
        return reading(*lines, trusted=learned).message.authenticity

    assert usual.message.authenticity == "unknown"
    assert verdict(RECEIVED, failed) == "forged"
    assert verdict(RECEIVED, RESULTS + "host.example; dmarc=pass") == "unknown"
    assert verdict(RECEIVED, "Received: by out.pals.example", passed) == "unknown"


@pytest.mark.parametrize(
    ("counts", "messages", "expected"),
    [
        ({}, 100, None),
        ({"a.example/1": 5}, 5, None),
        ({"a.example/1": 60, "b.example/2": 30}, 100, None),
        ({"a.example/1": 95, "b.example/1": 40}, 100, "a.example/1"),
        ({"a.example/0": 70, "a.example/1": 25, "a.example/3": 1}, 100, "a.example/1"),
    ],
)
def test_the_usual_reporter_stands_on_nearly_every_message(counts, messages, expected):
    assert usual_reporter(counts, messages) == expected


RELAYS = {
    "list": ("dkim=pass header.d=club.example", "List-Id: <talk.club.example>"),
    "envelope": ("arc=pass; spf=pass smtp.mailfrom=srs@alumni.example", "X-None: 1"),
    "seal": ("arc=pass", "ARC-Seal: i=2; d=host.example\r\nARC-Seal: i=1; d=alumni.example"),
}


@pytest.mark.parametrize("way", RELAYS)
def test_only_a_relay_that_has_brought_good_mail_excuses_a_refused_failure(way):
    def through(relay, dmarc, relays=()):
        results, header = (
            each.replace("club", relay).replace("alumni", relay) for each in RELAYS[way]
        )
        report = f"{RESULTS}host.example; {results}; dmarc={dmarc}"
        return reading(report, RECEIVED, header, relays=relays).message

    known = learn(Delivery(), [through("ours", "pass")] * 2 + [through("theirs", "pass")]).relays
    ours, theirs = (through(relay, "fail (p=reject)", known) for relay in ("ours", "theirs"))

    assert (ours.authenticity, UNKNOWN_RELAY in ours.traits) == ("unknown", False)
    assert (theirs.authenticity, UNKNOWN_RELAY in theirs.traits) == ("forged", True)


def test_microsofts_report_may_stand_below_every_received_line():
    lines = [
        "Received: from out.pals.example (192.0.2.9) by x.mail.protection.outlook.com; date",
        *["Received: from pc by out.pals.example; date"] * 2,
        RESULTS + "out.pals.example; dmarc=pass",
        RESULTS + "spf=fail smtp.mailfrom=pals.example; dmarc=fail action=none",
    ]

    assert reading(*lines).message.authenticity == "forged"


@pytest.mark.parametrize("author", ["mail.protonmail.ch", "out.pals.example"])
@pytest.mark.parametrize("place", [0, 3])
def test_behind_proton_bridge_a_senders_report_proves_nothing(author, place):
    results = ["dmarc=none", "spf=fail smtp.mailfrom=pals.example", "dkim=none"]
    reports = [f"{RESULTS}mail.protonmail.ch; {each}" for each in results]
    reports.insert(place, f"{RESULTS}{author}; dmarc=pass; dkim=pass header.d=pals.example")
    received = "Received: from bad.example by mailin001.protonmail.ch; date"

    found = reading(*reports, received, "References: <Q1w==@protonmail.internalid>")

    assert found.message.authenticity == "forged"
