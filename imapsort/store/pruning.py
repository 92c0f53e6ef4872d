"""The ledger's limits. Variety counts, not volume, so a flood pushes out only its own kind."""

from collections.abc import Collection

from imapsort.learn.classifiers import Label
from imapsort.store.ledger import LEARNED_AS, drop_excerpts
from imapsort.store.table import AccountTable

# By label: how many excerpts are kept, and in how many bytes.
EXCERPT_LIMITS = {
    Label.HAM: (4000, 10_000_000),
    Label.SPAM: (3000, 8_000_000),
    None: (3000, 6_000_000),
}
FILING_LIMITS = (4000, 7_000_000)  # beside those, for the folders in `file_into`
PLAIN_RECORDS = 20_000
OWN_MOVES = 100_000  # that the user has not answered; far more than a pass reads of any Junk
# So many of each sender's (or folder's) are kept before any more of another's.
FAIR_SHARE = 50


class Pruning(AccountTable):
    def prune(self, filed_into: Collection[str]) -> bool:
        """Returns whether an example went."""
        filed = f"coalesce(home, '') IN ({', '.join('?' * len(filed_into))})"
        dropped = self._cap(filed, [*filed_into], "home", FILING_LIMITS) if filed_into else False
        for label, limits in EXCERPT_LIMITS.items():
            whose = "iif(sender = '', id, sender)"
            # The label comes first, so that the index alone rules out most rows.
            went = self._cap(
                f"{LEARNED_AS} IS ? AND NOT {filed}", [label, *filed_into], whose, limits
            )
            dropped |= went and label is not None
        unanswered = "coalesce(label, rescued_at, dragged_at, forgotten_at) IS NULL"
        (records,) = self._run("SELECT count(*) FROM ledger WHERE account = ?1").fetchone()
        for which, limit in (
            ("NOT lasting", PLAIN_RECORDS),
            (f"lasting AND {unanswered}", OWN_MOVES),
        ):
            if records > limit:  # the search reads every record
                self._run(
                    f"""DELETE FROM ledger WHERE id IN (
                        SELECT id FROM ledger WHERE account = ?1 AND excerpt_size = 0 AND {which}
                        ORDER BY id DESC LIMIT -1 OFFSET ?2
                    )""",
                    limit,
                )
        return dropped

    def _cap(self, which: str, values: list[object], stream: str, limits: tuple[int, int]) -> bool:
        # Until its labels are checked, a flood cannot be told from varied mail.
        source = f"""FROM ledger INDEXED BY examples WHERE account = ?1 AND excerpt_size > 0
            AND {which} AND (checked OR label IS NULL)"""
        held, size = self._run(f"SELECT count(*), total(excerpt_size) {source}", *values).fetchone()
        if held <= limits[0] and size <= limits[1]:
            return False
        ids = self._run(
            f"""SELECT id FROM (
                SELECT id, row_number() OVER best AS rank, sum(excerpt_size) OVER best AS total
                FROM (
                    SELECT id, excerpt_size, basis, left_out, arrived, waiting,
                        max(arrived, labelled_at) AS time, (row_number() OVER (
                            PARTITION BY {stream} ORDER BY max(arrived, labelled_at) DESC, id DESC
                        ) - 1) / {FAIR_SHARE} AS turn
                    {source}
                )
                WINDOW best AS (
                    ORDER BY coalesce(left_out, '') NOT IN ('repeat', 'doubted') DESC,
                        basis IS 'verdict' AND left_out IS NOT 'slip' DESC, turn,
                        basis IS NULL AND waiting DESC, time DESC, arrived DESC, id DESC
                )
            ) WHERE (rank > ? OR total > ?) AND id NOT IN (
                SELECT id FROM arrivals JOIN ledger USING (account, key) WHERE account = ?1
            )""",
            *values,
            *limits,
        ).fetchall()
        drop_excerpts(self._connection, ids)
        self._close_gaps(2 * len(ids))  # twice, to outrun the gaps
        return bool(ids)

    def _close_gaps(self, count: int) -> None:
        """SQLite never refills a page between old rows, so move the oldest to the table's end."""
        sql = "REPLACE INTO excerpts SELECT * FROM excerpts ORDER BY rowid LIMIT ?"
        self._connection.execute(sql, (count,))
