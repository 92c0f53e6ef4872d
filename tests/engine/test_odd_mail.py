import signal
import subprocess
import sys

import pytest

from imapsort.mail import reader
from tests.support.mail import spam
from tests.support.odd_mail import ODD


def test_being_malformed_is_no_free_pass_for_spam(mailbox, sorter):
    headers = spam(subject="Claim your prize of $500,000 now").partition(b"\r\n\r\n")[0]
    for number, make in enumerate(ODD.values()):
        mailbox.deliver(b"Received: id %d\r\n" % number + headers + b"\r\n" + make())

    sorter.run()

    assert len(mailbox.contents("Junk")) == 20 + len(ODD)


@pytest.mark.parametrize("error", [RecursionError, MemoryError])
def test_an_unreadable_message_stays_and_stops_nothing(mailbox, sorter, monkeypatch, error):
    poison, offer = mailbox.deliver(spam(subject="poison")), mailbox.deliver(spam())

    def read(raw, *more, usual=reader.read):
        if b"poison" in raw:
            raise error
        return usual(raw, *more)

    monkeypatch.setattr(reader, "read", read)

    assert "could not be read" in sorter.run("-v").err
    assert sorter.run().err == ""
    assert [mailbox.folder_of(each) for each in (poison, offer)] == ["INBOX", "Junk"]


# `run`, with a reader that sends itself a signal at one message, and then hangs.
STALLING = """
import os, sys, time
from imapsort.cli import accounts, main
from imapsort.mail import reader

def read(raw, *more, usual=reader.read):
    if b"poison" in raw:
        os.kill(os.getpid(), number)
        time.sleep(100)
    return usual(raw, *more)

number, reader.read, accounts.GRACE_SECONDS = int(sys.argv.pop(1)), read, 1
main.launch()
"""


def test_a_message_on_which_two_passes_died_is_left_alone_and_reported(mailbox, sorter):
    def run(number):
        words = [sys.executable, "-c", STALLING, str(int(number)), "--config", sorter.config, "run"]
        return subprocess.run(words, capture_output=True, text=True, timeout=90)

    before, poison, after = mailbox.deliver_all(
        [spam(), spam(sender="bad@odd.example", subject="poison"), spam()]
    )

    assert [run(number).returncode for number in (signal.SIGKILL, signal.SIGTERM)] == [-9, 0]
    assert mailbox.folder_of(before) == "INBOX"
    assert "one message from bad@odd.example in INBOX" in run(signal.SIGKILL).stderr
    assert [mailbox.folder_of(each) for each in (before, poison, after)] == [
        "Junk",
        "INBOX",
        "Junk",
    ]
    for _ in range(4):
        assert sorter.run().err == ""
    assert "left alone" in sorter.ok("status").out
    assert mailbox.folder_of(poison) == "INBOX"
