"""The one assessment of a message, for the pass, `sweep`, `explain` and `backtest`."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from imapsort.engine import filing
from imapsort.engine.standing import Standings
from imapsort.engine.trainer import Trainer
from imapsort.learn.classifiers import Classifier
from imapsort.mail.message import Authenticity, Message
from imapsort.parallel import on_two_cores
from imapsort.rules.decide import Assessment, Case
from imapsort.rules.facts import Record
from imapsort.rules.folders import Layout
from imapsort.rules.moves import Arrival
from imapsort.store.state import State

BATCH = 1000  # messages in memory at once

Mail = Sequence[tuple[Record, Message]]


def assess_arrivals(state: State, layout: Layout, trainer: Trainer) -> list[Case]:
    arrivals = state.arrivals.all()
    records = state.ledger.get_all(arrival.key for arrival in arrivals)
    mail = (
        (each, records[each.key], state.ledger.message(each.key) or Message()) for each in arrivals
    )
    folders = {name: folder.wire_name for name, folder in layout.filing.items()}
    return assess_in_batches(state, trainer, mail, folders)


def assess_in_batches(
    state: State,
    trainer: Trainer,
    mail: Iterator[tuple[Arrival, Record, Message]],
    filing_folders: Mapping[str, str],
) -> list[Case]:
    cases = []
    while batch := list(itertools.islice(mail, BATCH)):
        classifier, pairs = trainer.model().classifier, [each[1:] for each in batch]
        found = assess(state, classifier, pairs, filing_folders, trainer.now)
        cases += [case._replace(arrival=it[0]) for case, it in zip(found, batch, strict=True)]
    return cases


def assess(
    state: State,
    classifier: Classifier,
    mail: Mail,
    filing_folders: Mapping[str, str],
    now: float,
    *,
    before: float = math.inf,
) -> list[Case]:
    """A case for each message. With `before`, only letters and drags up to that time count."""
    from imapsort.engine.drags import Drags  # most passes need no NumPy
    from imapsort.learn.check import is_wrongly_junked

    standings = Standings(state.senders, state.account, before)
    messages = [message for _, message in mail]
    ties = list(map(standings.ties, messages))
    # Only this process can read the state file, so it does that while the other begins to score.
    impostors = functools.cache(lambda: [standings.impostor(*each) for each in mail])
    opinions = on_two_cores(
        lambda some: classifier.assess([messages[i] for i in some], [ties[i] for i in some]),
        range(len(messages)),
        meanwhile=impostors,
    )
    filings = filing.choose_folders(state, filing_folders, messages, now)
    thresholds = classifier.thresholds(state.account.caution)
    drags = Drags(state.dragged, mailings_folder(state), before)

    cases = []
    for (record, message), opinion, impostor, folder in zip(
        mail, opinions, impostors(), filings, strict=True
    ):
        history = standings.history(record.speaker)
        found = Assessment(
            opinion,
            thresholds,
            standings.of(record),
            impostor,
            always_kept=history.always_kept and record.authenticity is not Authenticity.FORGED,
            wrongly_junked=is_wrongly_junked(message, opinion),
            filing=folder,
        )
        cases.append(Case(record, message.subject, drags.added_to(found, message, history)))
    return cases


def mailings_folder(state: State) -> str | None:
    """The wire name of the `mailings` folder, as of the last pass."""
    name = state.account.folders.mailings
    return state.memos.folders.get().filing.get(name, name) if name else None
