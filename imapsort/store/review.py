"""The ledger as reports see it: what came, what was missed, and what looks misplaced."""

from collections.abc import Iterator

from imapsort.mail.message import Message
from imapsort.rules.facts import IN_JUNK, Mark, Place, Record
from imapsort.store.ledger import COLUMNS, Records, message_of, record_of


class Review(Records):
    def count_assessed(self, after: float) -> int:
        sql = "SELECT count(*) FROM ledger WHERE account = ?1 AND assessed_at > ?2"
        return int(self._run(sql, after).fetchone()[0])

    def missed(self, since: float) -> list[Record]:
        """New mail that the user dragged to Junk. Old mail that they cleared out is no miss."""
        return self._select("assessed_at >= ?2 AND label = 'spam' AND basis = 'verdict'", since)

    def left_where_we_put_them(self) -> list[Record]:
        """In Junk or the unsure folder, and so without a label. Each has an excerpt."""
        found = self._select("assessed_at IS NOT NULL AND label IS NULL AND excerpt_size > 0")
        return [
            each
            for each in found
            if each.facts.last_moved_by_us
            and (step := each.facts.last_step)
            and step.place in (*IN_JUNK, Place.UNSURE)
        ]

    def came_to_inbox(self) -> set[bytes]:
        """The spam, and the unlabelled mail, that arrived there while imapsort was sorting."""
        found = self._select("assessed_at IS NOT NULL AND label IS NOT 'ham'")
        return {each.key for each in found if each.facts.steps[0].place is Place.INBOX}

    def unlearned_in_junk(self, since: float) -> list[Record]:
        """What the provider has put there, and was doubted or spared for its sender's sake.

        It goes by when a pass saw them, since arrival times may be days out.
        """
        found = self._select(
            """uid IS NOT NULL
            AND (label = 'spam' AND left_out IN ('doubted', 'real_sender') OR instr(marks, ?2))""",
            Mark.PROTECTED_SENDER,
        )
        return [
            each
            for each in found
            if [step.place for step in each.facts.steps] == [Place.JUNK]
            and each.facts.steps[0].time > since
        ]

    def came_since(self, time: float) -> Iterator[tuple[Record, Message]]:
        """The mail with an excerpt that arrived since then, less what the provider junked."""
        rows = self._run(
            f"""SELECT data, {COLUMNS} FROM ledger JOIN excerpts ON message = id
            WHERE account = ?1 AND arrived >= ?2""",
            time,
        )
        for excerpt, *columns in rows:
            record = record_of(tuple(columns))
            if any(step.place is not Place.JUNK for step in record.facts.steps):
                yield record, message_of(excerpt)

    def speakers_before(self, time: float) -> set[str]:
        """Those with mail that had been sorted by then, or that came before imapsort did."""
        sql = """SELECT DISTINCT speaker FROM ledger
            WHERE account = ?1 AND coalesce(assessed_at, arrived) <= ?2"""
        return {speaker for (speaker,) in self._run(sql, time)}

    def left_out(self) -> dict[bytes, str]:
        sql = "SELECT key, left_out FROM ledger WHERE account = ?1 AND left_out IS NOT NULL"
        return dict(self._run(sql))
