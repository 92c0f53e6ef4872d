"""The action log. Its ids are the ones that `explain`, `junk`, `undo` and `forget` take."""

from collections.abc import Iterable
from typing import NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.rules.moves import Action
from imapsort.store.table import AccountTable

MAX_ROWS = 10_000
MAX_TEXT = 100


class Event(NamedTuple):
    time: float
    action: Action
    key: bytes
    sender: str
    subject: str
    reason: str
    label: Label | None = None
    score: float | None = None
    folder: str = ""  # where it went, as people read it
    id: int = 0  # given by the log


class Log(AccountTable):
    def add(self, events: Iterable[Event]) -> None:
        self._run_each(
            f"INSERT INTO log (account, {', '.join(Event._fields[:-1])}) VALUES (?1{', ?' * 9})",
            (
                (*each[:3], each.sender[:MAX_TEXT], each.subject[:MAX_TEXT], *each[5:-1])
                for each in events
            ),
        )

    def get(self, event_id: int) -> Event | None:
        return next(iter(self._select("id = ?2", event_id)), None)

    def since(self, time: float) -> list[Event]:
        """What has happened, oldest first. A `stayed` row tells of no event, and is left out."""
        return self._select("time >= ?2 AND action != 'stayed'", time)

    def stayed(self) -> dict[bytes, Event]:
        """By the message's key."""
        return {each.key: each for each in self._select("action = ?2", Action.STAYED)}

    def last_id(self) -> int:
        return int(self._connection.execute("SELECT max(id) FROM log").fetchone()[0] or 0)

    def after(self, event_id: int) -> list[Event]:
        return self._select("id > ?2 AND action != 'stayed'", event_id, index="NOT INDEXED")

    def erase_text(self, key: bytes) -> None:
        self._run(
            """UPDATE log SET sender = '', subject = '', reason = iif(score IS NULL, reason, '')
            WHERE account = ?1 AND key = ?2""",
            key,
        )

    def prune(self) -> None:
        """A large import or search must not push out the moves, which are what people look for."""
        for is_routine in (True, False):
            self._run(
                """DELETE FROM log WHERE id IN (
                    SELECT id FROM log
                    WHERE account = ?1 AND (action IN ('learned', 'stayed')) = ?2
                    ORDER BY id DESC LIMIT -1 OFFSET ?3
                )""",
                is_routine,
                MAX_ROWS,
            )

    def _select(self, condition: str, parameter: object, index: str = "") -> list[Event]:
        rows = self._run(
            f"""SELECT {", ".join(Event._fields)} FROM log {index}
            WHERE account = ?1 AND {condition} ORDER BY id""",
            parameter,
        )
        return [
            Event(time, Action(action), key, sender, subject, why, label and Label(label), *rest)
            for time, action, key, sender, subject, why, label, *rest in rows
        ]
