"""Stored models: a snapshot of each, and how far into the ledger it has learned."""

import enum
from typing import NamedTuple

from imapsort.store.table import AccountTable

_PIECE = 1 << 16  # bytes


class Purpose(enum.StrEnum):
    SPAM = "spam"
    FILING = "filing"


class Stored(NamedTuple):
    recipe: str
    revision: int
    built_at: float
    rebuild_at: float | None = None
    held_back: str | None = None  # why the last one that was built failed its exam


class Models(AccountTable):
    def get(self, kind: Purpose) -> Stored | None:
        sql = f"SELECT {', '.join(Stored._fields)} FROM models WHERE account = ?1 AND kind = ?2"
        row = self._run(sql, kind).fetchone()
        return row and Stored(*row)

    def snapshot(self, kind: Purpose) -> memoryview:
        """Writable, so that the model's tables can stay where they are."""
        import numpy as np  # its large arrays get huge pages, which fill three times as fast

        with self._connection.blobopen("snapshots", "data", self._id(kind), readonly=True) as blob:
            data = np.empty(len(blob), np.uint8).data
            for start in range(0, len(blob), _PIECE):
                data[start : start + _PIECE] = blob.read(_PIECE)
        return data

    def put(self, kind: Purpose, stored: Stored, snapshot: bytes | None = None) -> None:
        self._run(
            f"""INSERT INTO models VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT (account, kind) DO UPDATE
            SET ({", ".join(Stored._fields)}) = (?3, ?4, ?5, ?6, ?7)""",
            kind,
            *stored,
        )
        if snapshot is not None:
            model = self._id(kind)
            sql = "REPLACE INTO snapshots VALUES (?, zeroblob(?))"
            self._connection.execute(sql, (model, len(snapshot)))
            with self._connection.blobopen("snapshots", "data", model) as blob:
                blob.write(snapshot)

    def rebuild_by(self, time: float, *, whole_group: bool = False) -> None:
        whose = self._in_group if whole_group else "account = ?1"
        self._run(
            f"UPDATE models SET rebuild_at = ?2 WHERE {whose} AND coalesce(rebuild_at > ?2, 1)",
            time,
        )

    def drop(self, kind: Purpose) -> None:
        self._run("DELETE FROM models WHERE account = ?1 AND kind = ?2", kind)

    def drop_whole_group(self) -> None:
        self._run(f"DELETE FROM models WHERE {self._in_group}")

    def _id(self, kind: Purpose) -> int:
        sql = "SELECT id FROM models WHERE account = ?1 AND kind = ?2"
        return int(self._run(sql, kind).fetchone()[0])
