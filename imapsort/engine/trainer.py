"""The one owner of an account's spam model, which is a cache of the ledger.

The stored model is a snapshot, with the ledger's revision that it had reached. Loading replays
the changes since, so a label counts once whatever crashes, and building needs no lock.
"""

import contextlib
import functools
import itertools
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from imapsort.engine.progress import Progress, silent
from imapsort.engine.rebuilds import (
    BACKLOG,
    CHANGES_PER_SNAPSHOT,
    FEWEST_FOR_BACKLOG,
    REBUILD_AFTER,
    is_backlog,
    is_due,
)
from imapsort.errors import DamagedError
from imapsort.learn.classifiers import Label
from imapsort.learn.examples import BULK, LeftOut
from imapsort.mail.message import Message
from imapsort.rules.labels import label_of
from imapsort.rules.moves import Action
from imapsort.store.examples import LabelChange
from imapsort.store.log import Event
from imapsort.store.models import Purpose, Stored
from imapsort.store.state import State

if TYPE_CHECKING:  # NumPy takes as long to load as a pass with nothing new takes to run
    from imapsort.learn.model import Model

# Held while a model is in memory, and never over a network call: it bounds memory, however many
# accounts there are.
_turn = threading.BoundedSemaphore(3)
# A build takes several times a model's memory, and threads would only take turns at it anyway.
_building = threading.Lock()


class Trainer:
    def __init__(
        self, state: State, now: float, progress: Progress = silent, *, may_rebuild: bool = True
    ) -> None:
        self.now = now
        self._state, self._progress, self._may_rebuild = state, progress, may_rebuild
        self._recipe = f"{state.account.recipe.fingerprint} {state.group}"
        self._releases = contextlib.ExitStack()
        self._held: tuple[Model, int] | None = None  # and the revision that it has reached

    @contextlib.contextmanager
    def at_work(self) -> Iterator[None]:
        """The model stays in memory until this ends."""
        with self._releases:
            try:
                yield
            finally:
                self._held = None

    def learn(self) -> None:
        """Checks and logs the labels that are new, if any."""
        examples, stored = self._state.examples, self._stored()
        if examples.has_unchecked():
            self.model()
        elif stored and stored.rebuild_at is None and examples.count_since(stored.revision):
            self._state.models.rebuild_by(self.now + REBUILD_AFTER)  # a label was only withdrawn

    def model(self) -> "Model":
        """The model, brought up to date with the ledger. Call it only within `at_work`."""
        examples = self._state.examples
        revision = examples.revision()
        if self._held and self._held[1] == revision:
            return self._held[0]
        if not self._held:
            self._releases.enter_context(_turn)
        stored = self._stored()
        if stored is None or (self._may_rebuild and self._is_behind(stored)):
            return self._build(stored)
        model, reached = self._held or (self._restore(), stored.revision)
        if self._is_behind(stored):  # corrections cannot wait for the rebuild
            _teach(model, examples.since(reached, last_verdicts=BACKLOG))
        elif changes := examples.since(reached):
            self._commit_update(model, stored, revision, _teach(model, changes))
        self._held = model, revision
        return model

    def rebuild(self) -> None:
        """Builds the model afresh. The same ledger always gives the same model."""
        with self.at_work():
            self._releases.enter_context(_turn)
            self._build(self._stored())

    def is_rebuild_due(self) -> bool:
        stored = self._stored()
        # Without a stored one, a model is built when it is needed.
        return stored is not None and (is_due(stored, self.now) or self._is_behind(stored))

    def unlearn_now(self, messages: Mapping[bytes, Message]) -> None:
        """Unlearns these messages and stores the model, as their excerpts are about to go."""
        with self.at_work():
            if self._stored():
                model = self.model()
                model.update([], list(messages.items()))
                stored, snapshot = self._stored(), model.dump()
                assert stored
                assert self._held
                with self._state.transaction():
                    self._state.models.put(
                        Purpose.SPAM, stored._replace(revision=self._held[1]), snapshot
                    )

    def check_stored(self) -> None:
        """Raises DamagedError if the stored model is damaged."""
        if self._stored():
            with _turn:
                self._restore()

    def _stored(self) -> Stored | None:
        stored = self._state.models.get(Purpose.SPAM)
        return stored if stored and stored.recipe == self._recipe else None

    def _is_behind(self, stored: Stored) -> bool:
        """Whether so much has changed that the model is to be rebuilt at once.

        That is so after a rescan, which sets `rebuild_at` to 0, and after enough rescues to be
        tidying, since only a rebuild judges a bulk move as a whole.
        """
        verdicts = self._state.examples.count_verdicts(stored.built_at, self.now)
        changes = max(self._state.examples.count_since(stored.revision), verdicts[Label.SPAM])
        return stored.rebuild_at == 0 or verdicts[Label.HAM] >= BULK or self._is_backlog(changes)

    def _is_backlog(self, changes: int) -> bool:
        examples = self._state.examples
        return changes > FEWEST_FOR_BACKLOG and is_backlog(  # counting is slow
            changes, sum(examples.count().values()) + examples.count_shared()
        )

    def _last_sound(self, last: Stored | None) -> "Model":
        """The model to go on with after a failed exam: the last one, with the corrections since.

        After many drags to Junk, which may be the very fault, it is the built-in knowledge alone.
        """
        from imapsort.learn.model import Model

        examples = self._state.examples
        if last and not self._is_backlog(
            examples.count_verdicts(last.built_at, self.now)[Label.SPAM]
        ):
            with contextlib.suppress(DamagedError):
                model = self._restore()
                _teach(model, examples.since(last.revision, last_verdicts=BACKLOG))
                return model
        return Model(self._state.account.recipe)

    def _restore(self) -> "Model":
        from imapsort.learn.model import Model

        try:
            return Model.restore(
                self._state.account.recipe, self._state.models.snapshot(Purpose.SPAM)
            )
        except ValueError:
            raise DamagedError(
                f"The model in {self._state.account.database} is damaged, so no mail is moved; "
                "run `imapsort retrain` to rebuild it."
            ) from None

    def _build(self, last: Stored | None) -> "Model":
        from imapsort.learn.model import Model

        state, recipe = self._state, self._state.account.recipe
        with _building:
            revision = state.examples.revision()
            built = Model.build(
                recipe, state.examples.all(), functools.partial(self._progress, "Learning")
            )
        failure = built.exam.failure
        model = self._last_sound(last) if failure else built.model
        snapshot = model.dump()
        with state.transaction():
            current = state.models.get(Purpose.SPAM)
            asked_meanwhile = current and last and current.rebuild_at != last.rebuild_at
            again = current.rebuild_at if current and asked_meanwhile else None
            again = self.now + REBUILD_AFTER if failure else again
            state.models.put(
                Purpose.SPAM, Stored(self._recipe, revision, self.now, again, failure), snapshot
            )
            self._log_learned(revision, built.left_out, everything=True)
        self._held = model, revision
        return model

    def _commit_update(
        self, model: "Model", stored: Stored, revision: int, left_out: Mapping[bytes, LeftOut]
    ) -> None:
        """Records the check of new labels, asks for a rebuild, and sometimes stores the model."""
        state = self._state
        is_snapshot_due = state.examples.count_since(stored.revision) >= CHANGES_PER_SNAPSHOT
        if (
            not is_snapshot_due
            and stored.rebuild_at is not None
            and not state.examples.has_unchecked()
        ):
            return
        snapshot = model.dump() if is_snapshot_due else None
        with state.transaction():
            if snapshot and self._stored() == stored:  # else another process has built a better one
                state.models.put(Purpose.SPAM, stored._replace(revision=revision), snapshot)
            state.models.rebuild_by(self.now + REBUILD_AFTER)
            self._log_learned(revision, left_out, everything=False)

    def _log_learned(
        self, revision: int, left_out: Mapping[bytes, LeftOut], *, everything: bool
    ) -> None:
        state = self._state
        state.log.add(
            Event(
                time=self.now,
                action=Action.LEARNED,
                key=record.key,
                sender=record.sender,
                subject=(state.ledger.message(record.key) or Message()).subject,
                reason=labelled.reason,
                label=labelled.label,
            )
            for record in state.examples.mark_checked(revision, left_out, everything=everything)
            if (labelled := label_of(record.facts))
        )


def _teach(model: "Model", changes: Sequence[LabelChange]) -> dict[bytes, LeftOut]:
    """Updates the model, and gives what it left out.

    It goes revision by revision, so that a replay gives the same model whenever it is made.
    """
    left_out: dict[bytes, LeftOut] = {}
    for _, group in itertools.groupby(changes, key=lambda change: change.revision):
        batch = list(group)
        withdrawn = [(each.key, each.message) for each in batch if not each.example]
        left_out |= model.update([each.example for each in batch if each.example], withdrawn)
    return left_out
