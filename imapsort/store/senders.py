"""Whom the user has written to, who is in their address book, and what they did with their mail."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from imapsort.errors import DamagedError
from imapsort.mail.address import canonical
from imapsort.mail.message import Authenticity, Message
from imapsort.rules.facts import DAY, Facts
from imapsort.rules.senders import SenderHistory
from imapsort.store.ledger import BELIEVED, COLUMNS, message_of, record_of
from imapsort.store.table import AccountTable

MAX_LETTERS = 20_000
_MAX_NAME_CHARS = 100
_UNWANTED_COMPARED = 500
# Sent is in use if it has got so many letters, and the last of them this lately.
_LETTERS_IN_USE, _SPAN_IN_USE = 3, 30 * DAY


class Cue(NamedTuple):
    """A person, filed under their name or a part of their domain."""

    cue: str
    owner: str  # the speaker whose name it is, or the site
    name: str
    address: str


class Senders(AccountTable):
    def history(self, speaker: str, address: str, login: str, before: float) -> SenderHistory:
        """Going by what had happened before a time. Verdicts count across the `share` group.

        `address` is where letters to the speaker go. It and `login` are spelled canonically.
        """
        rows = self._run(
            f"""SELECT iif(label = 'spam' AND basis = 'verdict' AND checked, labelled_at, NULL)
                AS junked, authenticity, max(rescued_at),
                sum(label = 'ham' AND left_out IS NOT 'repeat'),
                sum(label = 'ham' AND left_out IS NOT 'repeat' AND authenticity = 'authentic')
            FROM ledger INDEXED BY speakers
            WHERE {self._in_group} AND speaker = ?2 AND speaker != ''
                AND (label IS NOT NULL OR rescued_at IS NOT NULL)
                AND {BELIEVED} AND max(arrived, labelled_at) < ?3
            GROUP BY iif(junked IS NULL, NULL, id)""",
            speaker,
            before,
        ).fetchall()
        junked = [(when, Authenticity(kind)) for when, kind, *_ in rows if when is not None]
        rescued_at, kept, authentic = next((row[2:] for row in rows if row[0] is None), (None,) * 3)
        own, written_at, letters = self._run(
            """SELECT max(from_less_to) > 0, max(iif(last_written < ?3, last_written,
                iif(first_written < ?3, first_written, NULL))), -total(from_less_to)
            FROM correspondents INDEXED BY correspondents_by_speaker
            WHERE account = ?1 AND speaker = ?2""",
            address,
            before,
        ).fetchone()
        added, is_on_own_card = self._run(
            """SELECT min(added), max(EXISTS (
                SELECT 1 FROM contacts AS other INDEXED BY cards
                WHERE account = ?1 AND card = contacts.card AND (speaker = ?4 OR EXISTS (
                    SELECT 1 FROM correspondents INDEXED BY correspondents_by_speaker
                    WHERE account = ?1 AND speaker = other.speaker AND from_less_to > 0
                ))
            )) FROM contacts INDEXED BY contacts_by_speaker
            WHERE account = ?1 AND speaker = ?2 AND added < ?3""",
            address,
            before,
            login,
        ).fetchone()
        return SenderHistory(
            # A card may be a couple's, and then the other is written to.
            own=bool(own or address == login or (is_on_own_card and letters < 2)),
            written_at=max(
                (each for each in (written_at, added) if each is not None), default=None
            ),
            rescued_at=rescued_at,
            junked=junked,
            kept=kept or 0,
            kept_authentic=authentic or 0,
            is_spelled_right=added is not None or letters > 1,
        )

    def endorsed(self) -> list[tuple[str, str]]:
        """The address and speaker of everyone written to, in the address book, or rescued."""
        rows = self._run(
            f"""SELECT address, speaker FROM correspondents WHERE account = ?1
            UNION SELECT address, speaker FROM contacts WHERE account = ?1
            UNION SELECT sender, speaker FROM ledger WHERE {self._in_group} AND sender != ''
                AND rescued_at IS NOT NULL AND {BELIEVED}"""
        )
        return [(address, speaker) for address, speaker in rows if address]

    def filed_under(self, cues: Sequence[str], limit: int = -1) -> list[tuple[str, str]]:
        """The name and address of each person who is filed under any of the cues."""
        sql = f"""SELECT name, address FROM cues
            WHERE account = ?1 AND cue IN ({", ".join("?" * len(cues))}) LIMIT ?"""
        return self._run(sql, *cues, limit).fetchall()

    def lately_unwanted(self) -> Iterator[tuple[Facts, Message]]:
        """The latest mail that has been junked, set aside or suspected, and was not rescued."""
        rows = self._run(
            f"""SELECT data, {COLUMNS} FROM ledger JOIN excerpts ON message = id WHERE id IN (
                SELECT id FROM ledger INDEXED BY examples
                WHERE account = ?1 AND excerpt_size > 0 AND rescued_at IS NULL
                    AND (instr(steps, '["junk"') OR instr(steps, '["unsure"')
                        OR instr(marks, 'suspected'))
                ORDER BY arrived DESC LIMIT {_UNWANTED_COMPARED}
            )"""
        )
        for row in rows:
            with contextlib.suppress(DamagedError):
                yield record_of(row[1:]).facts, message_of(row[0])

    def has_written(self) -> bool:
        return self._run("SELECT 1 FROM correspondents WHERE account = ?1").fetchone() is not None

    def keeps_sent_mail(self, before: float) -> bool:
        """Whether the user's letters are seen, up to about the time of the newest message."""
        sql = """SELECT count(*) >= ?3 AND max(written) + ?4 > min(?2, (
                SELECT max(arrived) FROM ledger INDEXED BY examples
                WHERE account = ?1 AND excerpt_size > 0
            )) FROM letters WHERE account = ?1 AND written < ?2"""
        return bool(self._run(sql, before, _LETTERS_IN_USE, _SPAN_IN_USE).fetchone()[0])

    def wrote_to_site(self, site: str, before: float) -> bool:
        sql = """SELECT 1 FROM correspondents
            WHERE account = ?1 AND site = ?2 AND from_less_to < 0 AND first_written < ?3"""
        return self._run(sql, site, before).fetchone() is not None

    def wrote_any(self, message_ids: Iterable[str], before: float) -> bool:
        sql = "SELECT 1 FROM letters WHERE account = ?1 AND digest = ?2 AND written < ?3"
        return any(self._run(sql, _hashed(each), before).fetchone() for each in message_ids)

    def note(self, address: str, site: str, written: float, *, as_sender: bool) -> None:
        """An address that is more often From than To is the user's own."""
        self._run(
            """INSERT INTO correspondents VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6)
            ON CONFLICT (account, address) DO UPDATE SET from_less_to = from_less_to + ?3,
                first_written = min(first_written, ?4), last_written = max(last_written, ?4)""",
            address,
            1 if as_sender else -1,
            written,
            site,
            canonical(address),
        )

    def note_letter(self, message_id: str, written: float) -> None:
        self._run("INSERT OR IGNORE INTO letters VALUES (?1, ?2, ?3)", _hashed(message_id), written)

    def note_cues(self, cues: Iterable[Cue], *, lasting: bool = True) -> None:
        """Those that are not `lasting` go with their address's mail. The first name stays."""
        self._run_each(
            """INSERT INTO cues VALUES (?1, ?2, ?3, ?4, ?5, ?6)
            ON CONFLICT (account, cue, owner) DO UPDATE SET name = iif(name = '', ?4, name),
                (address, lasting) = (?5, ?6) WHERE ?6""",
            ((*each._replace(name=each.name[:_MAX_NAME_CHARS]), lasting) for each in cues),
        )

    def set_contacts(self, cards: Mapping[str, str], now: float) -> None:
        """`cards` gives for each address something that only those on the same card share."""
        held = {row[0] for row in self._run("SELECT address FROM contacts WHERE account = ?1")}
        gone = [(address,) for address in held if address not in cards]
        self._run_each("DELETE FROM contacts WHERE account = ?1 AND address = ?2", gone)
        if gone:
            self._run("UPDATE cues SET lasting = 0 WHERE account = ?1")  # until noted again
        self._run_each(
            """INSERT INTO contacts VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (account, address) DO UPDATE SET card = ?5""",
            ((address, now, canonical(address), card) for address, card in cards.items()),
        )

    def prune(self) -> None:
        """Drops the oldest letters, and the names of people of whom nothing else is kept."""
        self._run(
            """DELETE FROM letters WHERE account = ?1 AND digest IN (
                SELECT digest FROM letters WHERE account = ?1
                ORDER BY written DESC LIMIT -1 OFFSET ?2
            )""",
            MAX_LETTERS,
        )
        self._run(
            """DELETE FROM cues INDEXED BY passing_cues WHERE account = ?1 AND NOT lasting
            AND NOT EXISTS (SELECT 1 FROM ledger INDEXED BY speakers
                WHERE account = ?1 AND speaker = cues.owner AND speaker != '')
            AND NOT EXISTS (SELECT 1 FROM correspondents
                WHERE account = ?1 AND address = cues.address)"""
        )


def _hashed(message_id: str) -> bytes:
    import hashlib  # a pass with nothing new does without

    return hashlib.blake2b(message_id.encode(errors="replace"), digest_size=8).digest()
