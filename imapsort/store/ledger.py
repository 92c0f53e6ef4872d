"""The ledger: the facts of each message, what follows from them, and its excerpt."""

import functools
import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from imapsort.errors import DamagedError
from imapsort.learn.classifiers import Label
from imapsort.mail.message import Authenticity, Message
from imapsort.rules import labels
from imapsort.rules.facts import OUTSIDE, By, Facts, Mark, Place, Record, Step
from imapsort.rules.location import Location
from imapsort.store.table import NO_LOCATION, AccountTable, location_of

COLUMNS = """key, arrived, sender, authenticity, steps, marks, imported, forgotten_at,
    folder, uidvalidity, uid, speaker"""
# These follow from the facts, and are stored so that they can be searched.
_DERIVED = """label, basis, labelled_at, home, guess, rescued_at, dragged_at, copied_at, waiting,
    lasting"""
BELIEVED = "coalesce(left_out, '') NOT IN ('doubted', 'slip')"
# The label that a model goes by.
LEARNED_AS = "iif(left_out IS 'slip', guess, label)"
_WAITING = "waiting AND (label IS NULL OR left_out = 'doubted')"
_SAME_LABEL = """(label, basis, labelled_at) IS (excluded.label, excluded.basis,
    excluded.labelled_at)"""
_KEYS_PER_QUERY = 500
_ENOUGH_FOR_A_SHARE = 60


class Records(AccountTable):
    def _select(self, condition: str, *parameters: object) -> list[Record]:
        sql = f"SELECT {COLUMNS} FROM ledger WHERE account = ?1 AND {condition}"
        return [record_of(row) for row in self._run(sql, *parameters)]


class Ledger(Records):
    def get(self, key: bytes) -> Record | None:
        return next(iter(self._select("key = ?2", key)), None)

    def get_all(self, keys: Iterable[bytes]) -> dict[bytes, Record]:
        wanted, found = list(keys), {}
        for start in range(0, len(wanted), _KEYS_PER_QUERY):
            batch = wanted[start : start + _KEYS_PER_QUERY]
            for record in self._select(f"key IN ({', '.join('?' * len(batch))})", *batch):
                found[record.key] = record
        return found

    def put(self, records: Collection[Record]) -> None:
        """A change of label or of home gets a new revision, by which the models catch up."""
        if not records:
            return
        revision = self._next_revision()
        self._run_each(
            f"""INSERT INTO ledger (account, {COLUMNS}, {_DERIVED}, revision)
            VALUES (?1{", ?" * 22}, iif(coalesce(?14, ?17) IS NULL, NULL, {revision}))
            ON CONFLICT (account, key) DO UPDATE SET
                (sender, steps, marks, imported, forgotten_at, folder, uidvalidity, uid, speaker,
                    {_DERIVED}) = (?4, {", ".join(f"?{number}" for number in range(6, 24))}),
                revision = iif({_SAME_LABEL} AND home IS ?17, revision, {revision}),
                checked = checked AND {_SAME_LABEL},
                left_out = iif({_SAME_LABEL}, left_out, NULL)""",
            ((*_stored(record), *_derived(record)) for record in records),
        )

    def put_excerpts(self, excerpts: Mapping[bytes, bytes], *, replace: bool = False) -> None:
        """One that is held stays, unless the model is rebuilt: it must unlearn what it learned."""
        lacking = "account = ?1 AND key = ?2" + ("" if replace else " AND excerpt_size = 0")
        self._run_each(
            f"REPLACE INTO excerpts SELECT id, ?3 FROM ledger WHERE {lacking}", excerpts.items()
        )
        self._run_each(
            f"UPDATE ledger SET excerpt_size = ?3 WHERE {lacking}",
            ((key, len(excerpt)) for key, excerpt in excerpts.items()),
        )

    def note_assessed(self, now: float, keys: Iterable[bytes]) -> None:
        sql = "UPDATE ledger SET assessed_at = ?2 WHERE account = ?1 AND key = ?3"
        self._run_each(sql, ((now, key) for key in keys))

    def message(self, key: bytes) -> Message | None:
        row = self._run(
            "SELECT data FROM excerpts JOIN ledger ON message = id WHERE account = ?1 AND key = ?2",
            key,
        ).fetchone()
        return message_of(row[0]) if row else None

    def drop_excerpt(self, key: bytes) -> None:
        ids = self._run("SELECT id FROM ledger WHERE account = ?1 AND key = ?2", key)
        drop_excerpts(self._connection, ids.fetchall())

    def drop_damaged_excerpts(self) -> int:
        damaged = []
        for number, data in self._run(
            "SELECT id, data FROM excerpts JOIN ledger ON message = id WHERE account = ?1"
        ):
            try:
                message_of(data)
            except DamagedError:
                damaged.append((number,))
        drop_excerpts(self._connection, damaged)
        return len(damaged)

    def oldest_waiting(self) -> dict[str, float]:
        """By folder, when the message that has waited longest for the user arrived."""
        return dict(
            self._run(
                f"""SELECT folder, min(arrived) FROM ledger INDEXED BY waiting
                WHERE account = ?1 AND {_WAITING} GROUP BY folder"""
            )
        )

    def waiting_in(self, folder: str, uidvalidity: int) -> dict[int, tuple[bytes, float]]:
        """By UID, the key and arrival time of each message that waits for the user."""
        rows = self._run(
            f"""SELECT uid, key, arrived FROM ledger INDEXED BY waiting
            WHERE account = ?1 AND {_WAITING} AND folder = ?2 AND uidvalidity = ?3""",
            folder,
            uidvalidity,
        )
        return {uid: (key, arrived) for uid, key, arrived in rows}

    def stop_waiting(self, folder: str, arrived_before: float) -> None:
        """For mail that was not there when its week was up."""
        self._run(
            f"""UPDATE ledger INDEXED BY waiting SET waiting = 0
            WHERE account = ?1 AND {_WAITING} AND folder = ?2 AND arrived <= ?3""",
            folder,
            arrived_before,
        )

    def copied_to_inbox_since(self, time: float) -> list[Record]:
        return self._select("copied_at >= ?2", time)

    def latest_in(self, folder: str, limit: int) -> list[Location]:
        rows = self._run(
            """SELECT folder, uidvalidity, uid FROM ledger WHERE account = ?1 AND folder = ?2
            ORDER BY id DESC LIMIT ?3""",
            folder,
            limit,
        )
        return [Location(*row) for row in rows]

    def share_marked(self, mark: Mark) -> float:
        """Of the messages with an excerpt, which a flood cannot take over."""
        sql = """SELECT total(instr(marks, ?2) > 0) / max(count(*), ?3) FROM ledger
            WHERE account = ?1 AND excerpt_size > 0"""
        return float(self._run(sql, mark, _ENOUGH_FOR_A_SHARE).fetchone()[0])

    def follow_rename(self, old: str, new: str) -> None:
        self._run(
            """UPDATE ledger SET folder = ?3, home = iif(home IS NULL, NULL, ?3)
            WHERE account = ?1 AND folder = ?2""",
            old,
            new,
        )

    def forget_locations(self, gone: Collection[Location] | None = None) -> None:
        """Of these copies, or of all."""
        sql = """UPDATE ledger SET (folder, uidvalidity, uid, waiting) = (NULL, NULL, NULL, 0)
            WHERE account = ?1"""
        if gone is None:
            self._run(sql)
        else:
            self._run_each(f"{sql} AND (folder, uidvalidity, uid) = (?, ?, ?)", gone)

    def _next_revision(self) -> int:
        self._connection.execute("UPDATE revision SET number = number + 1")
        return int(self._connection.execute("SELECT number FROM revision").fetchone()[0])


def relabel(connection: sqlite3.Connection) -> None:
    """Derives every label afresh, by today's rules."""
    rows = connection.execute(f"SELECT id, {COLUMNS} FROM ledger").fetchall()
    connection.executemany(
        f"UPDATE ledger SET ({_DERIVED}) = (?{', ?' * 9}) WHERE id = ?",
        ((*_derived(record_of(row[1:])), row[0]) for row in rows),
    )


def drop_excerpts(connection: sqlite3.Connection, ids: Collection[tuple[int]]) -> None:
    """Sender and speaker go too, unless a verdict bears on how they stand."""
    connection.executemany("DELETE FROM excerpts WHERE message = ?", ids)
    connection.executemany(
        """UPDATE ledger SET excerpt_size = 0, waiting = 0, checked = 1,
            sender = iif(basis = 'verdict' OR rescued_at IS NOT NULL, sender, ''),
            speaker = iif(basis = 'verdict' OR rescued_at IS NOT NULL, speaker, '') WHERE id = ?""",
        ids,
    )


def message_of(excerpt: bytes) -> Message:
    try:
        return Message.from_excerpt(excerpt)
    except (zlib.error, TypeError, ValueError):
        raise DamagedError(
            "An excerpt in the state file is damaged; run `imapsort retrain` to drop it."
        ) from None


def record_of(row: tuple[Any, ...]) -> Record:
    key, arrived, sender, authenticity, steps, marks, imported, forgotten_at, *where, speaker = row
    facts = Facts(steps_of(steps), _marks(marks), imported and Label(imported), forgotten_at)
    location = location_of(*where)
    return Record(key, arrived, sender, Authenticity(authenticity), facts, location, speaker)


def _stored(record: Record) -> tuple[object, ...]:
    facts = record.facts
    return (
        *(record.key, record.arrived, record.sender, record.authenticity.value),
        *(_steps_as_text(facts.steps), " ".join(sorted(facts.marks))),
        *(facts.imported, facts.forgotten_at, *(record.location or NO_LOCATION), record.speaker),
    )


def _derived(record: Record) -> tuple[object, ...]:
    facts, location = record.facts, record.location
    label, basis, labelled_at, at_home, *others, waiting, lasting = _consequences(facts)
    home = (location.folder if location else facts.steps[-1].folder) if at_home else None
    return (label, basis, labelled_at, home, *others, bool(waiting and location), lasting)


# The messages of one pass have few different histories between them.
@functools.lru_cache(maxsize=64)
def _consequences(facts: Facts) -> tuple[object, ...]:
    labelled, drag = labels.label_of(facts), labels.last_drag(facts)
    guess = labels.without_verdicts(facts) if labelled and labelled.step else None
    last = facts.steps[-1] if facts.steps else None
    settled = {Mark.WEEK_OLD, Mark.ANSWERED_OR_FLAGGED, Mark.NOT_MAIL}
    return (
        *(
            (labelled.label.value, labelled.basis.value, labelled.time)
            if labelled
            else (None, None, 0)
        ),
        labels.is_at_home(facts, labelled),
        guess and guess.label.value,
        labels.rescued_at(facts),
        drag and drag[1].time,
        last.time if last and last[:2] == (Place.BOTH, By.USER) else None,
        facts.place in OUTSIDE and facts.marks.isdisjoint(settled) and facts.may_be_moved,
        labels.must_be_remembered(facts),
    )


@functools.lru_cache(maxsize=64)
def steps_of(text: str) -> tuple[Step, ...]:
    return tuple(Step(Place(place), By(by), *rest) for place, by, *rest in json.loads(text))


@functools.lru_cache(maxsize=64)
def _steps_as_text(steps: tuple[Step, ...]) -> str:
    return json.dumps(steps, separators=(",", ":"))


@functools.cache
def _marks(text: str) -> frozenset[Mark]:
    return frozenset(map(Mark, text.split()))
