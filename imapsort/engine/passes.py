"""One pass over an account: observe, interpret, assess, plan, execute.

Each step commits what it found before the next begins, so a pass can be cut anywhere. No
transaction spans a network call.
"""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from imapsort.config.settings import Account
from imapsort.engine import digest, upkeep
from imapsort.engine.access import noting_failure, open_session
from imapsort.engine.assess import assess_arrivals
from imapsort.engine.execute import execute
from imapsort.engine.intend import commit_plan, policy_of
from imapsort.engine.observe import fatal
from imapsort.engine.observe.survey import observe
from imapsort.engine.prepare import arrange_folders, prepare
from imapsort.engine.progress import Progress, silent
from imapsort.engine.recall import recall
from imapsort.engine.record import commit_changes
from imapsort.engine.trainer import Trainer
from imapsort.engine.troubles import stoppages
from imapsort.errors import FetchBrokeError
from imapsort.imap.session import Session
from imapsort.rules.folders import Layout
from imapsort.rules.interpret import interpret
from imapsort.rules.plan import plan
from imapsort.rules.survey import Survey
from imapsort.store.log import Event
from imapsort.store.state import State, open_state

MAX_RECONNECTS = 10


class PassReport(NamedTuple):
    layout: Layout
    first: bool
    arrivals: int
    old_unread: int  # put into INBOX, and left alone
    unfinished: bool  # more mail came than one pass sorts
    inbox_uidnext: int | None  # None unless INBOX was opened
    troubles: list[str]
    warnings: list[str]  # those that have lasted, and have not been told this week
    events: list[Event]
    rebuild_due: bool


def make_pass(
    state: State,
    session: Session,
    progress: Progress = silent,
    *,
    may_rebuild: bool = True,
    before_assessing: Callable[[], None] = lambda: None,
) -> PassReport:
    """Makes one pass. The caller holds the lock, and without `may_rebuild` does the rebuilds.

    If `before_assessing` raises, the new mail is left for the next pass.
    """
    now, last_event = time.time(), state.log.last_id()
    trainer = Trainer(state, now, progress, may_rebuild=may_rebuild)

    survey, old_unread = catch_up(state, session, trainer, progress)
    before_assessing()
    with trainer.at_work():
        trainer.learn()
        cases = assess_arrivals(state, survey.layout, trainer)
    planned = plan(cases, policy_of(state.account, survey.layout), state.memos.brake.get().regulars)
    commit_plan(state, cases, planned, survey.layout, now, shadow=state.account.shadow)
    problems = execute(state, session, survey.layout, now)

    problems += [*survey.layout.problems, *state.memos.contacts.get().problems]
    problems += fatal.problems(state.memos.fatal_mail.get(), now)
    problems += digest.deliver_if_due(state, session, survey.layout, problems, now)
    upkeep.prune_if_due(state, now)
    if may_rebuild and not state.is_scratch:
        upkeep.rebuild_if_due(state, now, progress)
    return PassReport(
        survey.layout,
        first=survey.new_since is None,
        arrivals=sum(not case.record.facts.last_in_junk for case in cases),
        old_unread=old_unread,
        unfinished=survey.unfinished,
        inbox_uidnext=survey.inbox_uidnext,
        troubles=list(dict.fromkeys([*stoppages(state), *problems, *survey.problems])),
        warnings=upkeep.note_success(state, problems, survey.problems, now),
        events=state.log.after(last_event),
        rebuild_due=not may_rebuild and upkeep.is_rebuild_due(state, now),
    )


def catch_up(
    state: State, session: Session, trainer: Trainer, progress: Progress, *, rescan: bool = False
) -> tuple[Survey, int]:
    """Brings the ledger's facts up to date. New mail is noted, for a pass to assess.

    Also returns how much old, unread mail was put into INBOX.
    """
    layout = prepare(state, session, trainer.now)
    survey = observe(state, session, layout, trainer.now, progress, rescan=rescan)
    changes = interpret(survey, recall(state, survey))
    commit_changes(state, survey, changes)
    if survey.vanished:  # renamed or deleted, as is known by now
        layout = arrange_folders(state, session)
    # Memory is given back, as many accounts may now wait for their turn with a model.
    state.drop_cache()
    return survey._replace(layout=layout, sightings=(), known={}), changes.old_unread


def run_once(
    account: Account,
    *,
    dry_run: bool = False,
    progress: Progress = silent,
    stop: threading.Event | None = None,
) -> PassReport:
    """A dry run is the same pass, on a throwaway copy of the state and a read-only session."""
    with open_state(account, scratch=dry_run) as state, state.locked(), noting_failure(state):
        reconnects = 0
        while True:
            try:
                with open_session(state, stop) as session:
                    report = make_pass(state, session, progress)
                if not dry_run:
                    state.watch_mark.clear_if_abandoned()
                return report
            except FetchBrokeError as error:
                # The next try skips that message.
                reconnects += 1
                if not error.blamed or reconnects > MAX_RECONNECTS:
                    raise
