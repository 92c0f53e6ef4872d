"""A pass with nothing new imports little, and does the same work however much the ledger holds."""

import functools
import sqlite3
import subprocess
import sys
from unittest import mock

import pytest

from imapsort.mail.message import Authenticity
from imapsort.rules.facts import By, Facts, Place, Record, Step
from tests.engine.every_move import KEYS, make_digest_due

ROWS = 3000
# Each takes a twentieth or more of such a run to import.
SLOW_IMPORTS = {"numpy", "rich", "imapclient", "email", "dataclasses", "imapsort.learn.lists"}


def steps_of_a_pass(sorter):
    steps = []

    class Counting(sqlite3.Connection):
        def __init__(self, *given, **options):
            super().__init__(*given, **options)
            self.set_progress_handler(lambda: steps.append(1), 1)

    with mock.patch("sqlite3.connect", functools.partial(sqlite3.connect, factory=Counting)):
        sorter.run()
    return len(steps)


@pytest.mark.parametrize("digest_due", [False, True])
def test_a_pass_with_nothing_new_does_not_read_the_ledger(filer, digest_due):
    def settled_steps():
        if digest_due:  # and with nothing to tell, it stays so
            make_digest_due(filer)
        filer.run()
        filer.run()
        return steps_of_a_pass(filer)

    filer.configure(**KEYS)
    few = settled_steps()
    junked = Facts((Step(Place.INBOX, By.NOBODY, 1), Step(Place.JUNK, By.IMAPSORT, 1)))
    with filer.state() as state, state.transaction():
        state.ledger.put(
            [Record(b"%d" % each, 1, "", Authenticity.UNKNOWN, junked) for each in range(ROWS)]
        )

    assert settled_steps() < few + ROWS / 10


def test_a_pass_with_nothing_new_imports_nothing_slow(filer):
    filer.configure(**KEYS)
    filer.run()
    filer.run()

    command = [sys.executable, "-X", "importtime", *filer.command("run")[1:]]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()

    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert imported & {*SLOW_IMPORTS, "imaplib"} == {"imaplib"}
