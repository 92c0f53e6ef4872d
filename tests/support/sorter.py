"""imapsort as a user has it: a config file and a command."""

import contextlib
import io
import json
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from unittest import mock

import yaml

from imapsort.cli.main import main
from imapsort.config import reader
from imapsort.mail.reader import read
from imapsort.rules.labels import label_of, without_verdicts
from imapsort.store.state import open_state
from tests.support.mailbox import DAY
from tests.support.servers import HOST


@dataclass
class Outcome:
    code: int
    out: str
    err: str


def imapsort(*words, stdin=""):
    """In this process, which is many times quicker than starting one."""
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        mock.patch.object(signal, "signal"),
    ):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
    return Outcome(code, out.getvalue(), err.getvalue())


def account_settings(mailbox, name="home"):
    server = mailbox.server
    return {
        "name": name,
        "host": HOST,
        "port": server.port,
        "security": server.security,
        "ca_file": str(server.ca_file),
        "username": mailbox.user,
        "password_file": "password",
    }


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Sorter:
    def __init__(self, folder, mailbox):
        folder.mkdir(exist_ok=True)
        self.folder, self.mailbox = folder, mailbox
        self.config, self.database = folder / "config.yaml", folder / "state.sqlite3"
        self.settings = {"database": self.database.name, "accounts": [account_settings(mailbox)]}
        self.days_ahead = 0
        mailbox.now = lambda: mailbox.clock() + self.days_ahead * DAY
        (folder / "password").write_text(mailbox.server.password + "\n")
        (folder / "password").chmod(0o600)
        self.configure()

    def configure(self, **account):
        """Changes the first account's keys; None removes one."""
        merged = self.settings["accounts"][0] | account
        self.settings["accounts"][0] = {
            key: value for key, value in merged.items() if value is not None
        }
        self.config.write_text(yaml.safe_dump(self.settings))

    def __call__(self, *words, stdin=""):
        ahead = self.days_ahead * DAY
        with mock.patch("time.time", lambda now=time.time: now() + ahead):
            return imapsort("--config", self.config, *words, stdin=stdin)

    def ok(self, *words, stdin=""):
        outcome = self(*words, stdin=stdin)
        assert outcome.code == 0, outcome.err
        return outcome

    def run(self, *words):
        return self.ok("run", *words)

    def json(self, *words):
        return json.loads(self(*words, "--json").out)

    def command(self, *words):
        return [sys.executable, "-m", "imapsort", "--config", str(self.config), *map(str, words)]

    @contextlib.contextmanager
    def started(self, *words):
        """In a process of its own. `output()` gives what it has printed."""
        with (self.folder / "output").open("w") as file:
            process = subprocess.Popen(self.command(*words), stdout=file, stderr=file)
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def output(self):
        return (self.folder / "output").read_text()

    def state(self):
        return open_state(reader.load(self.config).accounts[0])

    def facts(self, raw):
        with self.state() as state:
            record = state.ledger.get(read(raw).key)
        return record and record.facts

    def label(self, raw):
        """None also for a guess that is not believed. A slip has its earlier label."""
        facts = self.facts(raw)
        with self.state() as state:
            left_out = state.review.left_out().get(read(raw).key)
        labelled = facts and (without_verdicts if left_out == "slip" else label_of)(facts)
        if labelled and left_out != "doubted":
            return f"{'guessed' if labelled.basis == 'guess' else labelled.basis} {labelled.label}"
        return None

    def examples(self):
        return self.json("status")[0]["examples"]

    def id_of(self, raw):
        with self.state() as state:
            return [event.id for event in state.log.since(0) if event.key == read(raw).key][-1]

    def score(self, raw):
        return json.loads(self.ok("explain", "-", "--json", stdin=raw.decode()).out)[0]["score"]
