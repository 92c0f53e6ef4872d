"""The messages that imapsort itself has put into an account's INBOX, for it or for another."""

from typing import NamedTuple

from imapsort.store.table import AccountTable


class Posted(NamedTuple):
    message_id: str  # secret, so that no sender can imitate it
    author: int  # the account that it tells of
    topic: str
    occasion: float  # an author posts once for each topic and occasion
    made_at: float
    tells_since: float
    # Where in INBOX it may lie: among some UIDs, then at one, and at none once it has left.
    uidvalidity: int
    first_uid: int
    uid_count: int
    is_seen: bool = False  # by a pass over the account that got it

    @property
    def uids(self) -> range:
        return range(self.first_uid, self.first_uid + self.uid_count)


class PostedMail(AccountTable):
    """The author's pass writes a row, and the pass of the account that got it marks it seen."""

    def by(self, author: int, topic: str) -> list[Posted]:
        rows = self._run(
            f"""SELECT {", ".join(Posted._fields)} FROM posted
            WHERE account = ?1 AND author = ?2 AND topic = ?3""",
            author,
            topic,
        )
        return [Posted(*row) for row in rows]

    def put(self, posted: Posted) -> None:
        """Leaves `is_seen` as it is."""
        self._run(
            f"""INSERT INTO posted VALUES (?1{", ?" * 9}, 0)
            ON CONFLICT (account, author, topic, occasion) DO UPDATE SET
            (made_at, tells_since, uidvalidity, first_uid, uid_count) = (?6, ?7, ?8, ?9, ?10)""",
            *posted[:-1],
        )

    def awaited(self) -> set[str]:
        """The Message-IDs of those that no pass has seen yet."""
        rows = self._run("SELECT message_id FROM posted WHERE account = ?1 AND NOT is_seen")
        return {message_id for (message_id,) in rows}

    def note_seen(self, message_ids: set[str]) -> None:
        sql = "UPDATE posted SET is_seen = 1 WHERE account = ?1 AND message_id = ?2"
        self._run_each(sql, ([each] for each in message_ids))

    def prune(self, before: float) -> None:
        """Drops those made before then that have left INBOX."""
        self._run(
            "DELETE FROM posted WHERE account = ?1 AND uid_count = 0 AND made_at < ?2", before
        )
