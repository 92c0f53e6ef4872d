"""Learning from mail in files."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from imapsort.engine import upkeep
from imapsort.engine.progress import Progress
from imapsort.engine.trainer import Trainer
from imapsort.engine.upkeep import note_growth
from imapsort.errors import UsageError
from imapsort.learn.classifiers import Label
from imapsort.learn.examples import Basis
from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from imapsort.mailfiles.finding import Source
from imapsort.rules.facts import Record
from imapsort.rules.labels import label_of
from imapsort.store.pruning import EXCERPT_LIMITS
from imapsort.store.state import State


class Imported(NamedTuple):
    label: Label
    excerpt: bytes
    name: str


def read_files(
    sources: Mapping[Label, Sequence[Source]], progress: Progress
) -> dict[bytes, Imported]:
    """By key. Of each class, only as many of the last ones as the ledger would keep."""
    imports: dict[bytes, Imported] = {}
    for label, found in sources.items():
        kept = found[-EXCERPT_LIMITS[label][0] :]
        for done, source in enumerate(kept, 1):
            reading = read(source.read())
            other = imports.get(reading.key)
            if other and other.label is not label:
                raise UsageError(
                    f"{other.name} is given as {other.label} and {source.name}, the same message, "
                    f"as {label}; leave one out."
                )
            message = (label is Label.SPAM and reading.enclosed) or reading.message
            imports[reading.key] = Imported(label, message.to_excerpt(), source.name)
            progress(f"Reading {label}", done, len(kept))
    return imports


def train(state: State, imports: Mapping[bytes, Imported], progress: Progress) -> Counter[Label]:
    """A verdict given in the mailbox stands, and what was imported before is skipped."""
    now, records = time.time(), []
    with state.locked(), state.transaction():
        known = state.ledger.get_all(imports)
        for key, (label, excerpt, _) in imports.items():
            message = Message.from_excerpt(excerpt)
            record = known.get(key) or Record(
                key, now, message.sender, message.authenticity, speaker=speaker_of(message).key
            )
            labelled = label_of(record.facts)
            if record.facts.imported is not label and not (
                labelled and labelled.basis is Basis.VERDICT
            ):
                records.append(record._replace(facts=record.facts._replace(imported=label)))
        state.ledger.put(records)
        state.ledger.put_excerpts({each.key: imports[each.key].excerpt for each in records})
        note_growth(state.memos.growth, len(records))
    trainer = Trainer(state, now, progress)
    with trainer.at_work():
        trainer.learn()
    with state.locked():
        upkeep.prune_if_due(state, now)
    return Counter(imports[each.key].label for each in records)
