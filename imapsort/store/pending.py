"""What a pass has yet to do: arrivals to assess, and intents to move."""

from collections.abc import Iterable

from imapsort.rules.location import Location
from imapsort.rules.moves import Action, Arrival, Intent
from imapsort.store.table import NO_LOCATION, AccountTable, location_of

_AT = "account = ?1 AND (folder, uidvalidity, uid) = (?, ?, ?)"


class Arrivals(AccountTable):
    def all(self) -> list[Arrival]:
        rows = self._run("SELECT * FROM arrivals WHERE account = ?1 ORDER BY folder, uid")
        return [Arrival(row[1], Location(*row[2:5]), *map(bool, row[5:])) for row in rows]

    def put(self, arrivals: Iterable[Arrival]) -> None:
        self._run_each(
            "REPLACE INTO arrivals VALUES (?1, ?, ?, ?, ?, ?, ?)",
            ((key, *location, *flags) for key, location, *flags in arrivals),
        )

    def drop(self, arrivals: Iterable[Arrival]) -> None:
        self._run_each(f"DELETE FROM arrivals WHERE {_AT}", (each.location for each in arrivals))

    def clear(self) -> None:
        self._run("DELETE FROM arrivals WHERE account = ?1")


class Intents(AccountTable):
    def all(self) -> list[Intent]:
        rows = self._run("SELECT * FROM intents WHERE account = ?1 ORDER BY folder, target, uid")
        return [
            Intent(
                key=row[1],
                source=Location(*row[2:5]),
                folder=row[5],
                action=Action(row[6]),
                reason=row[7],
                score=row[8],
                resumed=bool(row[9]),
                copy=location_of(*row[10:13]),
                marked_read=bool(row[13]),
            )
            for row in rows
        ]

    def put(self, intents: Iterable[Intent]) -> None:
        """One whose original was found again after a reset takes the place of its former self."""
        intents = list(intents)
        self._run_each(
            """DELETE FROM intents WHERE account = ?1 AND folder = ?3
            AND (uidvalidity < ?4 OR uidvalidity > ?4) AND key = ?2""",  # unlike !=, by the index
            ((each.key, *each.source[:2]) for each in intents if each.resumed),
        )
        self._run_each(
            f"REPLACE INTO intents VALUES (?1{', ?' * 13})",
            (
                (key, *source, *what, *(copy or NO_LOCATION), marked_read)
                for key, source, *what, copy, marked_read in intents
            ),
        )

    def drop(self, intents: Iterable[Intent]) -> None:
        self._run_each(f"DELETE FROM intents WHERE {_AT}", (each.source for each in intents))

    def clear(self) -> None:
        self._run("DELETE FROM intents WHERE account = ?1")
