"""What the sorter makes of one message, and why."""

import time
from dataclasses import dataclass

from imapsort.engine.delivery import delivery_of
from imapsort.engine.preview import preview
from imapsort.engine.progress import Progress
from imapsort.engine.standing import Standings
from imapsort.engine.trainer import Trainer
from imapsort.errors import ImapsortError
from imapsort.learn.classifiers import Evidence
from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from imapsort.rules.decide import Assessment, Decision
from imapsort.rules.facts import Facts, Record
from imapsort.rules.labels import CORRECTIONS, Labelled, label_of, rescued_at
from imapsort.rules.moves import Action
from imapsort.store.log import Event
from imapsort.store.state import State


@dataclass(frozen=True)
class Explanation:
    sender: str
    subject: str
    assessment: Assessment
    decision: Decision  # with its folder as people read it
    evidence: list[Evidence]
    labelled: Labelled | None
    believed: bool
    history: list[Event]  # its moves, and the user's corrections


def explain_file(state: State, raw: bytes, progress: Progress) -> Explanation:
    reading = read(raw, delivery_of(state))
    message = reading.message
    record = state.ledger.get(reading.key) or Record(reading.key, 0, "", message.authenticity)
    record = record._replace(sender=message.sender, speaker=speaker_of(message).key)
    return _explain(state, record, message, progress)


def explain_known(state: State, key: bytes, progress: Progress) -> Explanation:
    record, message = state.ledger.get(key), state.ledger.message(key)
    if record is None or message is None:
        raise ImapsortError(
            "That message's excerpt is no longer kept; save it to a file, and explain that."
        )
    return _explain(state, record, message, progress)


def _explain(state: State, record: Record, message: Message, progress: Progress) -> Explanation:
    """As if it arrived now, except that a rescue stands."""
    labelled = label_of(record.facts)
    if not rescued_at(record.facts):
        record = record._replace(facts=Facts(imported=record.facts.imported))
    trainer = Trainer(state, time.time(), progress)
    with trainer.at_work():
        ((case, decision),) = preview(state, trainer, [(record, message)])
        ties = Standings(state.senders, state.account).ties(message)
        evidence = trainer.model().classifier.evidence(message, ties)
    believed = bool(state.examples.believed([record.key]))
    history = [
        each
        for each in state.log.since(0)
        if each.key == record.key
        and (each.action is not Action.LEARNED or each.reason in CORRECTIONS)
    ]
    return Explanation(
        sender=record.sender,
        subject=message.subject,
        assessment=case.assessment,
        decision=decision,
        evidence=evidence,
        labelled=labelled,
        believed=believed,
        history=history,
    )
