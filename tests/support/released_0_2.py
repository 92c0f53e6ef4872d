"""Two accounts as release 0.2.0 left them: their state file, and their mailboxes on a Dovecot.

tests/store/released/make_0_2.py tells what happened to each named message.
"""

import contextlib
import functools
import json
import lzma

from imapsort.demo.samples import Template, compose
from tests.support import mail, released
from tests.support.mailbox import DAY
from tests.support.sorter import Sorter, account_settings

STATE_FILE = released.STATE_FILE.with_name("state-0.2.0.xz")
MAILBOX_FILE = released.MAILBOX_FILE.with_name("mailbox-0.2.0.json.xz")

USERS = {"home": "released-home", "club": "released-club"}  # by account
CONTACT, CORRESPONDENT = "gran@cottage.example", "friend@pals.example"
SHOP = Template(
    "Trail Shop <news@trailshop.example>",
    "New boots for spring, week {n}|Tents and stoves, catalogue {n}",
    "Our new walking boots have come in.|Tents are reduced until Sunday.|See the spring range.|"
    "Members get free delivery.|Rucksacks now come in {n} colours.|Browse this week's picks.",
)


@functools.cache
def saved():
    """The `time`, the `named` messages, each account's `folders`, and what 0.2.0 made of them.

    That is its `log`, each account's `examples`, and the `labels` of the named messages.
    """
    return json.loads(lzma.decompress(MAILBOX_FILE.read_bytes()))


def message(name):
    return saved()["named"][name].encode("ascii")


def mailing():
    """From the shop whose mailings were ended."""
    unsubscribe = "List-Unsubscribe: <mailto:leave@trailshop.example>"
    return f"{mail.authentication('pass')}\r\n{unsubscribe}\r\n".encode() + compose(
        SHOP, mail.chance
    )


def put_state_file(path):
    path.write_bytes(lzma.decompress(STATE_FILE.read_bytes()))
    path.chmod(0o600)


def configure(sorter, club):
    """Every feature is on for `home`. `club` shares with it, in shadow mode."""
    card = f"BEGIN:VCARD\nVERSION:3.0\nFN:Edith Marsh\nEMAIL:{CONTACT}\nEND:VCARD\n"
    (sorter.folder / "people.vcf").write_text(card)
    sorter.settings["share"] = "family"
    sorter.settings["accounts"].append(account_settings(club, "club") | {"mode": "shadow"})
    sorter.configure(
        unsure="Unsure",
        digest="daily",
        mark_read=True,
        rescue=True,
        contacts="people.vcf",
        file_into=["News"],
    )
    club.now = sorter.mailbox.now


@contextlib.contextmanager
def accounts(server, folder):
    """Yields a Sorter whose clock is ten minutes on. It has `mailbox` (home's) and `club`."""
    with contextlib.ExitStack() as stack:
        home, club = (
            stack.enter_context(released.restored(server, user, saved()["folders"][name]))
            for name, user in USERS.items()
        )
        sorter = Sorter(folder, home)
        sorter.days_ahead = (saved()["time"] + 600 - home.clock()) / DAY
        sorter.club = club
        configure(sorter, club)
        put_state_file(sorter.database)
        yield sorter
