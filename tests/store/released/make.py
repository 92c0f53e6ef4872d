"""Has release 0.1.0 write a state file, and saves it here with the mailbox that goes with it.

    python -m tests.store.released.make PATH_OF_THE_RELEASED_IMAPSORT

The saved files stand for what users have on disk, so no other version may make them.
"""

import contextlib
import json
import lzma
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from email.utils import formatdate
from pathlib import Path
from unittest import mock

from imapsort.demo import samples
from tests.support import mail, released, servers
from tests.support.mailbox import DAY, FLAGGED, SEEN, Mailbox
from tests.support.proxy import CutError, Proxy, is_tagged
from tests.support.sorter import Sorter

# In the past on any machine: Dovecot will not take an arrival time that lies ahead.
START = datetime(2025, 3, 3, 9, tzinfo=UTC).timestamp()
SHIFT_THE_CLOCK = "import time\ntime.time = lambda now=time.time: now() + {!r}\n"


class Release(Sorter):
    """Runs the released command, in a process whose clock is shifted."""

    def __init__(self, folder, mailbox, program):
        super().__init__(folder, mailbox)
        self.program = program
        self.days_ahead = (START - time.time()) / DAY

    def __call__(self, *words, code=0):
        (self.folder / "sitecustomize.py").write_text(SHIFT_THE_CLOCK.format(self.days_ahead * DAY))
        done = subprocess.run(
            [self.program, "--config", self.config, *map(str, words), "--json"],
            env=os.environ | {"PYTHONPATH": str(self.folder), "PYTHONDONTWRITEBYTECODE": "1"},
            cwd=self.folder,
            capture_output=True,
        )
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout)

    def hours_pass(self, hours):
        self.days_ahead += hours / 24

    def logged_id(self, raw):
        return [row["id"] for row in self("log") if row["subject"] == released.subject_of(raw)][-1]


def live_two_days(release, mailbox):
    """Returns the notable messages by name."""
    mail.chance.seed("released")  # or the tests would make the same messages again
    named = {}

    def new(name, make, folder="INBOX", flags=(), **fields):
        named[name] = make(**fields)
        return mailbox.deliver(named[name], folder, flags) if folder else named[name]

    def seed_offer():
        return samples.compose(mail.SEED_OFFER, mail.chance)

    mailbox.fill(hams=60, spams=30)
    mailbox.deliver_all(mail.many(mail.ham, 8), "Archive", [SEEN], days_ago=30)
    new("flagged", mail.ham, flags=[FLAGGED])
    link = f"Your booking can be changed at https://railway.example/edit?token={released.TOKEN}\r\n"
    new("with_token", mail.ham, flags=[SEEN], sender="tickets@railway.example", body=link)
    for number, address in enumerate(released.CORRESPONDENTS):
        new(f"sent_{number}", mail.ham, "Sent", [SEEN], sender=samples.ADDRESS, to=address)
    release("run")

    release.hours_pass(5)
    for name in ("moved", "moved_too", "moved_and_purged"):
        new(name, mail.spam)
    new("undone", mail.spam, sender="deals@outlet.example")
    new("rescued", seed_offer)
    missed = [new(name, mail.pitch) for name in ("verdict", "verdict_too", "forgotten")]
    assert len(release("run")[0]["moved"]) == 5

    release.hours_pass(3)
    mailbox.drag(named["rescued"], "INBOX", "Junk")
    mailbox.delete(named["moved_and_purged"], "Junk")
    for raw in missed:
        mailbox.drag(raw, "Junk", "INBOX")
    release("run")
    release("undo", release.logged_id(named["undone"]))
    release("forget", release.logged_id(named["forgotten"]))

    release.hours_pass(20)
    for label, make in (("spam", mail.spam), ("ham", mail.ham)):
        (release.folder / f"{label}.eml").write_bytes(new(f"imported_{label}", make, None))
    release("train", "--spam", "spam.eml", "--ham", "ham.eml")
    new("waiting", mail.ham)
    new("waiting_too", mail.ham)
    assert not release("run")[0]["moved"]

    release.hours_pass(0.25)
    new("cut_move", mail.spam)
    with Proxy(mailbox.server) as proxy:
        proxy.on_response = cut_after_copy
        release.configure(port=proxy.port)
        release("run", code=1)
    assert mailbox.folders_of(named["cut_move"]) == ["INBOX", "Junk"]
    return named


def cut_after_copy(command, response):
    if command.startswith("UID COPY") and is_tagged(response):
        raise CutError
    return response


def dump_folder(mailbox, folder):
    client = mailbox.client
    client.normalise_times = False
    opened = client.select_folder(folder, readonly=True)
    rows = client.fetch(client.search(), ["FLAGS", "INTERNALDATE", "BODY.PEEK[]"])
    return {
        "uidvalidity": opened[b"UIDVALIDITY"],
        "uidnext": opened[b"UIDNEXT"],
        "messages": [
            {
                "uid": uid,
                "flags": sorted({flag.decode() for flag in row[b"FLAGS"]} - {"\\Recent"}),
                "arrived": int(row[b"INTERNALDATE"].timestamp()),
                "raw": row[b"BODY[]"].decode("latin-1"),
            }
            for uid, row in rows.items()
        ],
    }


def main(program):
    os.environ.pop("PYTHONPATH", None)  # or the release would import this checkout
    assert subprocess.check_output([program, "--version"], text=True).split()[-1] == "0.1.0"
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.dovecot(released.WITHOUT_MOVE) as server,
        contextlib.closing(Mailbox(server, user=released.USER)) as mailbox,
    ):
        release = Release(Path(folder), mailbox, program)
        with mock.patch.object(
            samples, "formatdate", side_effect=lambda: formatdate(mailbox.now())
        ):
            named = live_two_days(release, mailbox)
        saved = {
            "log": release("log"),
            "examples": release("status", code=1)[0]["examples"],
            "time": mailbox.now(),
            "named": {name: raw.decode("ascii") for name, raw in named.items()},
            "folders": {name: dump_folder(mailbox, name) for name in sorted(mailbox.folders())},
        }
        subjects = [released.subject_of(raw) for raw in named.values()]
        assert len(set(subjects)) == len(subjects), "the tests find log rows by their subjects"
        with contextlib.closing(sqlite3.connect(release.database)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        released.STATE_FILE.write_bytes(lzma.compress(release.database.read_bytes()))
        released.MAILBOX_FILE.write_bytes(lzma.compress(json.dumps(saved, indent=1).encode()))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
