"""Keys are part of the state format. A failure here is never mended by changing the golden keys."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from imapsort.mail.reader import read
from tests.mail.samples import samples
from tests.support.mail import ham, spam

GOLDEN = json.loads((Path(__file__).parent / "golden_keys.json").read_text())
SAMPLES = samples()


@pytest.mark.parametrize("name", SAMPLES | GOLDEN)
def test_the_key_is_the_one_that_a_release_gave(name):
    assert read(SAMPLES[name]).key.hex() == GOLDEN[name]


def test_the_key_survives_what_clients_do_to_mail():
    raw = spam(subject="Café now", sender="a@b.example")
    edited = (
        raw.replace(b" by ", b"\r\n\tby ")
        .replace("Café now".encode(), b"=?iso-8859-1?q?Caf=E9_now?=")
        .replace(b"From: a@b.example", b'FROM: "a" <A@b.example>')
        .replace(b"\r\n", b"\n")
    )

    assert read(b"X-Client: 1\n" + edited + b"footer").key == read(raw).key


@pytest.mark.parametrize("field", [b"Received", b"Message-ID", b"From", b"To", b"Subject"])
def test_each_field_changes_the_key(field):
    raw = ham()

    assert read(raw.replace(field + b": ", field + b": x")).key != read(raw).key


def test_without_a_received_line_the_text_is_part_of_the_key():
    assert read(b"Subject: a\r\n\r\none").key != read(b"Subject: a\r\n\r\ntwo").key


def test_no_library_takes_part_in_a_key():
    code = (
        "import sys; before = {*sys.modules}; from imapsort.mail import key, key_html, parameters; "
        "print(*{name.partition('.')[0] for name in {*sys.modules} - before})"
    )

    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert set(imported) - sys.stdlib_module_names == {"imapsort"}
