"""An account as release 0.1.0 left it: its state file, and its mailbox on a Dovecot.

tests/store/released/make.py tells what happened to each named message.
"""

import contextlib
import email
import functools
import json
import lzma
import os
from pathlib import Path

from tests.support import servers
from tests.support.mailbox import ANSWERED, DAY, DELETED, FLAGGED, SEEN, Mailbox
from tests.support.sorter import Sorter

_FOLDER = Path(__file__).parent.parent / "store" / "released"
STATE_FILE, MAILBOX_FILE = _FOLDER / "state-0.1.0.xz", _FOLDER / "mailbox-0.1.0.json.xz"

USER = "released"
CORRESPONDENTS = ("treasurer@choir.example", "repairs@bikeshop.example")
TOKEN = "q7vx2kd9mzt4hw8b"  # in a link of the message "with_token"
# Only where there is no MOVE can a move be cut in two.
WITHOUT_MOVE = "imap_capability = IMAP4rev1 UIDPLUS IDLE\n"
_MAILDIR_FLAGS = {FLAGGED: "F", ANSWERED: "R", SEEN: "S", DELETED: "T"}


@functools.cache
def saved():
    """`folders`, the `named` messages, the `time`, and 0.1.0's `log` and `examples`."""
    return json.loads(lzma.decompress(MAILBOX_FILE.read_bytes()))


def message(name):
    return saved()["named"][name].encode("ascii")


def subject_of(raw):
    return email.message_from_bytes(raw)["Subject"]


def put_state_file(path):
    path.write_bytes(lzma.decompress(STATE_FILE.read_bytes()))
    path.chmod(0o600)


@contextlib.contextmanager
def account(server, folder):
    """Yields a Sorter whose clock is ten minutes on.

    The login is fixed, so a server holds one such account at a time.
    """
    with contextlib.ExitStack() as stack:
        mailbox = stack.enter_context(restored(server, USER, saved()["folders"]))
        sorter = Sorter(folder, mailbox)
        sorter.days_ahead = (saved()["time"] + 600 - mailbox.clock()) / DAY
        put_state_file(sorter.database)
        yield sorter


@contextlib.contextmanager
def restored(server, user, folders):
    """Yields a Mailbox that holds the saved folders, with their UIDs."""
    home = server.maildir(user).parent
    try:
        _write_maildirs(server, user, folders)
        with contextlib.closing(Mailbox(server, user=user)) as mailbox:
            yield mailbox
    finally:
        # Not deleted: Dovecot may still be writing there, for a session that has just ended.
        home.rename(home.with_name(server.new_user()))


def _write_maildirs(server, user, folders):
    """On disk, since IMAP has no way to choose a UID."""
    for name, folder in folders.items():
        maildir = server.maildir(user, name)
        for part in ("cur", "new", "tmp"):
            (maildir / part).mkdir(parents=True)
        uid_list = [f"3 V{folder['uidvalidity']} N{folder['uidnext']}\n"]
        for each in folder["messages"]:
            stem = f"{each['arrived']}.{name}{each['uid']}"
            flags = "".join(sorted(_MAILDIR_FLAGS[flag] for flag in each["flags"]))
            file = maildir / "cur" / f"{stem}:2,{flags}"
            file.write_bytes(each["raw"].encode("latin-1"))
            os.utime(file, (each["arrived"], each["arrived"]))
            uid_list.append(f"{each['uid']} :{stem}\n")
        (maildir / "dovecot-uidlist").write_text("".join(uid_list))
    home = server.maildir(user).parent
    for path in (home, *home.rglob("*")):
        os.chown(path, servers.MAIL_OWNER.pw_uid, servers.MAIL_OWNER.pw_gid)
