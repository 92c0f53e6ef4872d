"""Each message gets its speaker, and the people whom the user knows get their names."""

import sqlite3
import zlib

from imapsort.learn.speaker.identity import own_site, speaker_of
from imapsort.learn.speaker.impostors import Person, name_cue, site_cues
from imapsort.mail.address import canonical
from imapsort.mail.message import Authenticity, Message
from imapsort.store.table import run_script

# Downloads are a cache. The address book and Sent are read again, for the names in them.
_TABLES = """
DELETE FROM downloads;
DELETE FROM memos WHERE name = 'contacts';
DELETE FROM cursors WHERE role = 'sent';
ALTER TABLE ledger ADD speaker TEXT NOT NULL DEFAULT '';
ALTER TABLE correspondents ADD speaker TEXT NOT NULL DEFAULT '';
ALTER TABLE contacts ADD speaker TEXT NOT NULL DEFAULT '';
ALTER TABLE contacts ADD card TEXT NOT NULL DEFAULT '';
UPDATE correspondents SET speaker = canonical(address), site = own_site(address);
UPDATE contacts SET speaker = canonical(address), card = address;
CREATE TABLE cues (
    account INTEGER NOT NULL,
    cue TEXT NOT NULL,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    lasting INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (account, cue, owner)
) WITHOUT ROWID;
DROP INDEX senders;
CREATE INDEX speakers ON ledger (account, speaker) WHERE speaker != '';
CREATE INDEX correspondents_by_speaker ON correspondents (account, speaker);
CREATE INDEX contacts_by_speaker ON contacts (account, speaker);
CREATE INDEX passing_cues ON cues (account) WHERE NOT lasting;
CREATE INDEX cards ON contacts (account, card)
"""


def migrate(connection: sqlite3.Connection) -> None:
    connection.create_function("canonical", 1, canonical)
    connection.create_function("own_site", 1, own_site)
    run_script(connection, _TABLES)
    speakers, cues = [], []
    for number, account, sender, label, excerpt in connection.execute(
        """SELECT id, account, sender, label, data FROM ledger LEFT JOIN excerpts ON message = id
        WHERE sender != ''"""
    ):
        message = _message(sender, excerpt)
        speaker, person = speaker_of(message).key, Person(message.display_name, sender)
        speakers.append((speaker, number))
        is_kept = label == "ham" and message.authenticity is not Authenticity.FORGED
        if is_kept and speaker == canonical(sender) and name_cue(person):
            cues.append((account, name_cue(person), speaker, *person))
    for account, address, site in connection.execute(
        "SELECT account, address, site FROM correspondents"
    ):
        cues += [(account, cue, site, "", address) for cue in site_cues(address)]
    connection.executemany("UPDATE ledger SET speaker = ? WHERE id = ?", speakers)
    connection.executemany("INSERT OR IGNORE INTO cues VALUES (?, ?, ?, ?, ?, 0)", cues)


def _message(sender: str, excerpt: bytes | None) -> Message:
    try:
        return Message.from_excerpt(excerpt or b"")
    except (zlib.error, TypeError, ValueError):  # it was dropped, or is damaged
        return Message(sender=sender)
