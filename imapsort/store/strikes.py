"""Messages that the server keeps failing on, so that no pass stumbles over one for ever."""

from imapsort.rules.facts import DAY
from imapsort.rules.location import Location
from imapsort.store.table import AccountTable

LIMIT = 3
FORGIVEN_AFTER = DAY


class Strikes(AccountTable):
    def add(self, location: Location, now: float, number: int = 1) -> bool:
        """Returns whether the message has now reached the limit."""
        self._run("DELETE FROM strikes WHERE account = ?1 AND time < ?2", now - FORGIVEN_AFTER)
        self._run(
            """INSERT INTO strikes VALUES (?1, ?2, ?3, ?4, ?5, ?6)
            ON CONFLICT (account, folder, uidvalidity, uid) DO UPDATE
            SET count = count + ?5, time = ?6""",
            *location,
            number,
            now,
        )
        return location.uid in self.at_limit(location.folder, location.uidvalidity, now)

    def at_limit(self, folder: str, uidvalidity: int, now: float) -> set[int]:
        rows = self._run(
            """SELECT uid FROM strikes
            WHERE account = ?1 AND folder = ?2 AND uidvalidity = ?3 AND count >= ?4
                AND time >= ?5""",
            folder,
            uidvalidity,
            LIMIT,
            now - FORGIVEN_AFTER,
        )
        return {uid for (uid,) in rows}
