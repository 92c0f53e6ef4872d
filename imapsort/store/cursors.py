"""How far each folder has been read, and what an unfinished pass has already downloaded."""

import json
from collections.abc import Iterable, Mapping

from imapsort.mail.message import Authenticity
from imapsort.rules.folders import Role
from imapsort.rules.location import Location
from imapsort.rules.survey import Cursor, Download
from imapsort.store.table import AccountTable


class Cursors(AccountTable):
    def all(self) -> dict[str, Cursor]:
        rows = self._run(
            f"SELECT folder, {', '.join(Cursor._fields)} FROM cursors WHERE account = ?1"
        )
        return {
            folder: Cursor(
                Role(role),
                validity,
                uid,
                size,
                status,
                dict(json.loads(revisit)),
                bool(filed),
                since,
            )
            for folder, role, validity, uid, size, status, revisit, filed, since in rows
        }

    def put(self, folder: str, cursor: Cursor) -> None:
        self._run(
            "REPLACE INTO cursors VALUES (?1, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            folder,
            cursor.role,
            cursor.uidvalidity,
            cursor.next_uid,
            cursor.size,
            cursor.status,
            json.dumps(sorted(cursor.revisit.items())),
            cursor.filed_into,
            cursor.new_since,
        )

    def drop(self, folder: str) -> None:
        self._run("DELETE FROM cursors WHERE account = ?1 AND folder = ?2", folder)

    def look_again(self, folder: str, revisit: Iterable[int] = ()) -> None:
        """Has the next pass open the folder, even if its status is the same."""
        if cursor := self.all().get(folder):
            more = dict.fromkeys(revisit, False)
            self.put(folder, cursor._replace(status=None, revisit={**cursor.revisit, **more}))

    def invalidate(self) -> None:
        """No server uses a negative UIDVALIDITY, so every folder is then read again."""
        self._run("UPDATE cursors SET uidvalidity = -1, status = NULL WHERE account = ?1")


class Downloads(AccountTable):
    def of(self, folder: str, uidvalidity: int) -> dict[int, Download]:
        rows = self._run(
            """SELECT uid, key, excerpt, details FROM downloads
            WHERE account = ?1 AND folder = ?2 AND uidvalidity = ?3""",
            folder,
            uidvalidity,
        )
        return {uid: _download(key, excerpt, details) for uid, key, excerpt, details in rows}

    def put(self, downloads: Mapping[Location, Download]) -> None:
        self._run_each(
            "REPLACE INTO downloads VALUES (?1, ?, ?, ?, ?, ?, ?)",
            ((*at, *each[:2], json.dumps(each[2:])) for at, each in downloads.items()),
        )

    def clear(self) -> None:
        self._run("DELETE FROM downloads WHERE account = ?1")


def _download(key: bytes, excerpt: bytes, details: str) -> Download:
    found = Download(key, excerpt, *json.loads(details))
    return found._replace(
        authenticity=Authenticity(found.authenticity),
        recipients=tuple(found.recipients),
        reporters=tuple(found.reporters),
    )
