"""The ledger as the models see it: an account's examples, and those of its `share` group."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from imapsort.learn.classifiers import Label
from imapsort.learn.examples import Basis, Example, LeftOut
from imapsort.mail.message import Message
from imapsort.rules.facts import By, Facts, Record
from imapsort.rules.labels import move_of
from imapsort.store.ledger import BELIEVED, COLUMNS, LEARNED_AS, message_of, record_of, steps_of
from imapsort.store.table import AccountTable

if TYPE_CHECKING:
    from imapsort.learn.filing.placed import Placed

# Of each class, from the others in a group.
SHARED_EXAMPLES = 4000

_EXAMPLE = "key, data, label, basis, arrived, labelled_at, guess, folder, steps, account"
_WITH_EXCERPTS = "ledger JOIN excerpts ON message = id"


class LabelChange(NamedTuple):
    """A label that is new, changed or gone."""

    revision: int
    key: bytes
    message: Message
    example: Example | None


class Examples(AccountTable):
    def revision(self) -> int:
        return int(self._connection.execute("SELECT number FROM revision").fetchone()[0])

    def count(self) -> dict[Label, int]:
        """The account's own, less the guesses that are not believed."""
        counts = dict(
            self._run(
                f"""SELECT {LEARNED_AS}, count(*) FROM ledger INDEXED BY examples WHERE account = ?1
                AND excerpt_size > 0 AND label IS NOT NULL AND left_out IS NOT 'doubted'
                GROUP BY 1"""
            )
        )
        return {label: counts.get(label, 0) for label in Label}

    def count_left_out(self) -> Counter[tuple[Label, LeftOut]]:
        rows = self._run(
            """SELECT label, left_out, count(*) FROM ledger INDEXED BY examples WHERE account = ?1
            AND excerpt_size > 0 AND label IS NOT NULL AND left_out IS NOT NULL GROUP BY 1, 2"""
        )
        return Counter({(Label(label), LeftOut(why)): number for label, why, number in rows})

    def count_shared(self) -> int:
        sql = f"""SELECT count(*) FROM ledger WHERE {self._in_group} AND account != ?1
            AND excerpt_size > 0 AND label IS NOT NULL AND {BELIEVED}"""
        return int(self._run(sql).fetchone()[0])

    def all(self, *, shared: bool = True) -> list[Example]:
        """Oldest first. Where accounts differ on a message, this one's label counts."""
        select = f"SELECT {_EXAMPLE} FROM {_WITH_EXCERPTS} WHERE"
        rows: list[Any] = []
        for label in Label if shared else ():
            rows += self._run(
                f"""{select} id IN (SELECT id FROM ledger WHERE {self._in_group} AND account != ?1
                    AND label = ?2 AND excerpt_size > 0 AND left_out IS NULL
                    ORDER BY basis = 'verdict' DESC, arrived DESC LIMIT ?3)""",
                label,
                SHARED_EXAMPLES,
            )
        rows += self._run(f"{select} account = ?1 AND label IS NOT NULL ORDER BY id")
        found = {row[0]: row for row in rows}.values()
        return sorted(map(self._example, found), key=lambda each: each.arrived)

    def count_since(self, revision: int, *, shared: bool = True) -> int:
        whose = self._in_group if shared else "account = ?1"
        sql = f"SELECT count(*) FROM ledger WHERE {whose} AND revision > ?2 AND excerpt_size > 0"
        return int(self._run(sql, revision).fetchone()[0])

    def count_verdicts(self, after: float, until: float) -> Counter[Label]:
        sql = f"""SELECT label, count(*) FROM ledger WHERE {self._in_group} AND basis = 'verdict'
            AND labelled_at > ?2 AND labelled_at <= ?3 GROUP BY label"""
        return Counter({Label(label): number for label, number in self._run(sql, after, until)})

    def since(self, revision: int, *, last_verdicts: int | None = None) -> list[LabelChange]:
        rows = self._run(
            f"""SELECT revision, {_EXAMPLE} FROM {_WITH_EXCERPTS}
            WHERE {self._in_group} AND revision > ?2 AND (?3 IS NULL OR basis = 'verdict')
                AND (account = ?1 OR basis = 'verdict' OR NOT EXISTS (
                    SELECT 1 FROM ledger AS own
                    WHERE own.account = ?1 AND own.key = ledger.key AND own.label IS NOT NULL))
            ORDER BY revision DESC, arrived DESC, id DESC LIMIT coalesce(?3, -1)""",
            revision,
            last_verdicts,
        ).fetchall()
        changes = []
        for number, *row in reversed(rows):
            example = self._example(row) if row[2] else None
            message = example.message if example else message_of(row[1])
            changes.append(LabelChange(number, row[0], message, example))
        return changes

    def latest_good_mail(self, limit: int) -> list[Message]:
        """The account's own, newest first."""
        rows = self._run(
            f"""SELECT data FROM {_WITH_EXCERPTS} WHERE id IN (
                SELECT id FROM ledger WHERE account = ?1 AND label = 'ham' AND excerpt_size > 0
                    AND left_out IS NOT 'doubted' ORDER BY arrived DESC LIMIT ?2)
            ORDER BY arrived DESC""",
            limit,
        )
        return [message_of(data) for (data,) in rows]

    def believed(self, keys: Collection[bytes]) -> set[bytes]:
        sql = f"SELECT 1 FROM ledger WHERE account = ?1 AND key = ?2 AND {BELIEVED}"
        return {key for key in keys if self._run(sql, key).fetchone()}

    def has_unchecked(self) -> bool:
        sql = """SELECT 1 FROM ledger INDEXED BY unchecked
            WHERE account = ?1 AND label IS NOT NULL AND NOT checked"""
        return self._run(sql).fetchone() is not None

    def mark_checked(
        self, revision: int, left_out: Mapping[bytes, LeftOut], *, everything: bool
    ) -> list[Record]:
        """Returns those whose labels were new, up to that revision, and are believed."""
        unchecked = "account = ?1 AND label IS NOT NULL AND NOT checked AND revision <= ?2"
        rows = self._run(
            f"SELECT {COLUMNS} FROM ledger INDEXED BY unchecked WHERE {unchecked} "
            "ORDER BY arrived, id",
            revision,
        ).fetchall()
        if everything:
            self._run(
                """UPDATE ledger SET left_out = NULL WHERE account = ?1 AND revision <= ?2
                AND left_out IS NOT NULL AND excerpt_size > 0""",
                revision,
            )
        self._run_each(
            "UPDATE ledger SET left_out = ?3 WHERE account = ?1 AND key = ?2 AND revision <= ?4",
            ((key, why.value, revision) for key, why in left_out.items()),
        )
        self._run(f"UPDATE ledger INDEXED BY unchecked SET checked = 1 WHERE {unchecked}", revision)
        return [record_of(row) for row in rows if left_out.get(row[0], LeftOut.REPEAT).is_believed]

    def placed(
        self, folders: Mapping[str, str] | None, since: int = 0
    ) -> tuple[list["Placed"], list[bytes]]:
        """Where the user keeps each message, and those that are no longer kept anywhere.

        `folders` gives, by wire name, the name to file under. With None, all keep their own.
        """
        from imapsort.learn.filing.placed import STAY, Placed  # only for accounts that file

        rows = self._run(
            f"""SELECT iif(left_out IS 'slip', NULL, home), iif(home IS NULL, NULL, data), {COLUMNS}
            FROM {_WITH_EXCERPTS}
            WHERE account = ?1 AND revision > ?2 ORDER BY revision, arrived, id""",
            since,
        )
        placed, withdrawn = [], []
        for home, data, *row in rows:
            record = record_of(tuple(row))
            if home is None:
                withdrawn.append(record.key)
                continue
            folder = home if folders is None else folders.get(home, STAY)
            last = record.facts.steps[-1]
            dragged = last.by is not By.NOBODY
            when = last.time if dragged else record.arrived
            placed.append(Placed(record.key, message_of(data), folder, when, dragged))
        return placed, withdrawn

    def _example(self, row: Iterable[Any]) -> Example:
        key, data, label, basis, arrived, labelled_at, guess, folder, steps, account = row
        if basis == Basis.VERDICT:
            group = move_of(Facts(steps_of(steps)))
        else:  # all mail passes through INBOX and Junk, so neither is judged as a whole
            group = folder if label == Label.HAM and folder and folder.upper() != "INBOX" else ""
        return Example(
            key,
            message_of(data),
            Label(label),
            Basis(basis),
            arrived,
            labelled_at or arrived,
            group and f"{account} {group}",
            guess and Label(guess),
        )
