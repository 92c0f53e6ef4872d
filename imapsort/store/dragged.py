"""The mail that the user has dragged. Verdicts count across the `share` group, and slips do not."""

from imapsort.mail.message import Message
from imapsort.rules.facts import Record
from imapsort.store.ledger import COLUMNS, message_of, record_of
from imapsort.store.table import AccountTable

MOST_OF_A_SPEAKER = 20
MOST_JUNKED = 200

# Until it is checked, a verdict may be part of a slip.
_MEANT = "(basis IS NOT 'verdict' OR checked) AND left_out IS NOT 'slip'"


class Dragged(AccountTable):
    """Each method goes by what had happened before a time, and gives the newest first."""

    def of_speaker(self, speaker: str, before: float) -> list[tuple[Record, Message]]:
        rows = self._run(
            f"""SELECT data, {COLUMNS} FROM ledger INDEXED BY drags JOIN excerpts ON message = id
            WHERE {self._in_group} AND speaker = ?2 AND dragged_at < ?3 AND {_MEANT}
                AND (account = ?1 OR basis = 'verdict')
            ORDER BY dragged_at DESC LIMIT {MOST_OF_A_SPEAKER}""",
            speaker,
            before,
        )
        return [(record_of(row[1:]), message_of(row[0])) for row in rows]

    def latest_junked(self, before: float) -> list[Message]:
        rows = self._run(
            f"""SELECT data FROM excerpts WHERE message IN (
                SELECT id FROM ledger WHERE {self._junked} ORDER BY labelled_at DESC LIMIT ?3)""",
            before,
            MOST_JUNKED,
        )
        return [message_of(data) for (data,) in rows]

    def junked_senders(self, before: float) -> set[str]:
        sql = f"SELECT sender FROM ledger WHERE {self._junked} AND sender != ''"
        return {sender for (sender,) in self._run(sql, before)}

    @property
    def _junked(self) -> str:
        return f"""{self._in_group} AND basis = 'verdict' AND label = 'spam' AND labelled_at < ?2
            AND {_MEANT}"""
