"""The addresses that the user has written to, and written from."""

from typing import NamedTuple

from imapsort.store.table import Table


class Correspondent(NamedTuple):
    own: bool  # more often From than To: received mail gets filed in Sent too
    first_written: float
    last_written: float


class Correspondents(Table):
    def get(self, address: str) -> Correspondent | None:
        row = self._run(
            """SELECT from_less_to > 0, first_written, last_written FROM correspondents
            WHERE account = ?1 AND address = ?2""",
            address,
        ).fetchone()
        return Correspondent(bool(row[0]), *row[1:]) if row else None

    def note(self, address: str, written: float, *, as_sender: bool) -> None:
        self._run(
            """INSERT INTO correspondents VALUES (?1, ?2, ?3, ?4, ?4)
            ON CONFLICT (account, address) DO UPDATE SET from_less_to = from_less_to + ?3,
                first_written = min(first_written, ?4), last_written = max(last_written, ?4)""",
            *(address, 1 if as_sender else -1, written),
        )
