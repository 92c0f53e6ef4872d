"""The mail that was in INBOX when it was last seen."""

from imapsort.rules.facts import Place, Record
from imapsort.store.ledger import Records


class Inbox(Records):
    def since(self, time: float) -> list[Record]:
        """Those that arrived since then and still have an excerpt, oldest first."""
        found = self._select(
            "arrived >= ?2 AND uid IS NOT NULL AND excerpt_size > 0 ORDER BY arrived, id", time
        )
        return [each for each in found if each.facts.place is Place.INBOX]
