"""Has release 0.2.0 write a state file with every feature in use, and saves it with its mailboxes.

    python -m tests.store.released.make_0_2 PATH_OF_THE_RELEASED_IMAPSORT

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
from email.utils import formatdate
from pathlib import Path
from unittest import mock

from imapsort.demo import samples
from imapsort.mail.reader import read
from tests.engine.every_move import news
from tests.store.released.make import Release, cut_after_copy, dump_folder
from tests.support import mail, released, released_0_2, servers
from tests.support.mailbox import FLAGGED, SEEN, Mailbox
from tests.support.proxy import Proxy
from tests.support.released_0_2 import CORRESPONDENT, mailing


class Story:
    """What happens to the two mailboxes, in order. `named` holds the notable messages."""

    def __init__(self, release, club):
        self.release, self.home, self.club = release, release.mailbox, club
        self.named = {}

    def new(self, name, raw, folder="INBOX", flags=(), mailbox=None):
        self.named[name] = raw
        return (mailbox or self.home).deliver(raw, folder, flags) if folder else raw

    def run(self, hours_later=0):
        self.release("run")
        self.release.hours_pass(hours_later)

    def first_pass(self):
        home = self.home
        home.fill(hams=60, spams=30)
        home.create("News")
        home.deliver_all(news(12), "News", [SEEN], days_ago=2)
        home.deliver_all(mail.many(mail.ham, 8), "Archive", [SEEN], days_ago=30)
        home.deliver_all(mail.many(mailing, 12), flags=[SEEN], days_ago=9)
        self.new("flagged", mail.ham(), flags=[FLAGGED])
        self.new("read", mail.ham(), flags=[SEEN])
        self.new("found_in_junk", mail.spam(), "Junk")
        self.new("sent", mail.ham(sender=samples.ADDRESS, to=CORRESPONDENT), "Sent", [SEEN])
        self.club.fill(hams=24, spams=0)
        self.new("slipped", mail.ham(), flags=[SEEN], mailbox=self.club)
        self.run(hours_later=5)

    def imapsort_moves_mail(self):
        for name in ("moved", "moved_too"):
            self.new(name, mail.spam())
        self.new("undone", mail.spam(sender="deals@outlet.example"))
        self.new("rescued", samples.compose(mail.SEED_OFFER, mail.chance))
        for name in ("verdict", "forgotten"):
            self.new(name, mail.ham(sender=f"{name}@outreach.example"))
        for name in ("set_aside", "taken_from_unsure"):
            self.new(name, self.close_call())
        for number in range(15):
            self.new(f"tidied_{number}", samples.compose(samples.SPAM[number % 3], mail.chance))
        for name in ("unwanted", "unwanted_too"):
            self.new(name, mailing())
        self.new("filed", news())
        letter = mail.ham(sender=CORRESPONDENT, on_top=mail.authentication("pass"))
        self.new("brought_back", letter, "Junk")
        self.new("shadowed", mail.spam(), mailbox=self.club)
        self.run(hours_later=3)

    def close_call(self):
        """Spam's sentences are added to a letter until it is one."""
        sentences = samples.SPAM[1].sentences.replace("{n}", "7").split("|")
        for number in range(40):
            raw = mail.ham(sender=f"sam@stall{len(self.named)}.example")
            raw += " ".join(mail.chance.sample(sentences, 1 + number % 5)).encode() + b"\r\n"
            (self.release.folder / "trial.eml").write_bytes(raw)
            if self.release("explain", "trial.eml", "--account", "home")[0]["folder"] == "Unsure":
                return raw
        raise AssertionError("no close call was found")

    def the_user_corrects(self):
        named, home, release = self.named, self.home, self.release
        home.drag(named["rescued"], "INBOX", "Junk")
        home.drag(named["taken_from_unsure"], "INBOX", "Unsure")
        for name in ("verdict", "forgotten", "unwanted", "unwanted_too"):
            home.drag(named[name], "Junk", "INBOX")
        self.run(hours_later=1)
        release("undo", release.logged_id(named["undone"]))
        release("forget", release.logged_id(named["forgotten"]))
        for name in filter(lambda name: name.startswith("tidied"), named):
            home.drag(named[name], "Archive", "Junk")
        kept = self.club.select(named["shadowed"], "INBOX")
        slipping = [uid for uid in self.club.contents("INBOX") if uid != kept]
        self.club.client.copy(slipping, "Junk")
        self.club._remove(slipping)
        self.run(hours_later=20)

    def next_day(self):
        for label, make in (("spam", mail.spam), ("ham", mail.ham)):
            raw = self.new(f"imported_{label}", make(), None)
            (self.release.folder / f"{label}.eml").write_bytes(raw)
        self.release("train", "--spam", "spam.eml", "--ham", "ham.eml", "--account", "home")
        self.new("waiting", mail.ham())
        self.new("ended", mailing())
        self.run(hours_later=0.25)

    def a_move_is_cut(self):
        self.new("cut_move", mail.spam())
        with Proxy(self.home.server) as proxy:
            proxy.on_response = cut_after_copy
            self.release.configure(port=proxy.port)
            self.release("run", code=1)

    def check(self, log):
        places = {
            "set_aside": ["Unsure"],
            "filed": ["News"],
            "brought_back": ["INBOX"],
            "ended": ["Junk"],
            "cut_move": ["INBOX", "Junk"],
        }
        assert {name: self.home.folders_of(self.named[name]) for name in places} == places
        assert any(name.endswith(b"@imapsort.invalid>") for name, *_ in self.home.snapshot())
        assert "would have moved" in {row["action"] for row in log}
        subjects = [released.subject_of(raw) for raw in self.named.values()]
        assert len(set(subjects)) == len(subjects), "the tests find log rows by their subjects"


def labels_in(connection, named):
    rows = connection.execute("SELECT key, label, basis FROM ledger")
    by_key = {key: label and [label, basis] for key, label, basis in rows}
    return {name: by_key.get(read(raw).key) for name, raw in named.items()}


def main(program):
    os.environ.pop("PYTHONPATH", None)  # or the release would import this checkout
    assert subprocess.check_output([program, "--version"], text=True).split()[-1] == "0.2.0"
    mail.chance.seed("released 0.2.0")  # or the tests would make the same messages again
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.dovecot(released.WITHOUT_MOVE) as server,
        contextlib.closing(Mailbox(server, user=released_0_2.USERS["home"])) as home,
        contextlib.closing(Mailbox(server, user=released_0_2.USERS["club"])) as club,
        mock.patch.object(samples, "formatdate", side_effect=lambda: formatdate(home.now())),
    ):
        release = Release(Path(folder), home, program)
        released_0_2.configure(release, club)
        story = Story(release, club)
        story.first_pass()
        story.imapsort_moves_mail()
        story.the_user_corrects()
        story.next_day()
        story.a_move_is_cut()
        saved = {
            "log": release("log"),
            "examples": {each["account"]: each["examples"] for each in release("status", code=1)},
            "time": home.now(),
            "named": {name: raw.decode("ascii") for name, raw in story.named.items()},
            "folders": {
                account: {name: dump_folder(mailbox, name) for name in sorted(mailbox.folders())}
                for account, mailbox in (("home", home), ("club", club))
            },
        }
        story.check(saved["log"])
        with contextlib.closing(sqlite3.connect(release.database)) as connection:
            saved["labels"] = labels_in(connection, story.named)
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        released_0_2.STATE_FILE.write_bytes(lzma.compress(release.database.read_bytes()))
        released_0_2.MAILBOX_FILE.write_bytes(lzma.compress(json.dumps(saved, indent=1).encode()))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
