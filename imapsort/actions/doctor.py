"""Tries each thing that a pass depends on, and says what it found. Then it rehearses one."""

import contextlib
import enum
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from imapsort.config.settings import Account
from imapsort.credentials import sources as credentials
from imapsort.engine import access
from imapsort.engine.passes import make_pass
from imapsort.engine.trainer import Trainer
from imapsort.engine.troubles import stoppages
from imapsort.errors import CommandRefusedError, ImapsortError
from imapsort.imap.connect import connect, log_in
from imapsort.imap.session import Session
from imapsort.rules.folders import Layout, Role
from imapsort.rules.roles import assign_roles, unmatched
from imapsort.store.state import open_for_reading, open_state


class Grade(enum.StrEnum):
    OK = "ok"
    NOTE = "note"
    FAILED = "FAILED"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    name: str
    result: Grade
    detail: str


def check_up(account: Account) -> tuple[list[Diagnosis], Layout | None]:
    checks = [Diagnosis("config", Grade.OK, "read without fault")]

    @contextlib.contextmanager
    def step(name: str) -> Iterator[Callable[..., None]]:
        def found(detail: str, result: Grade = Grade.OK) -> None:
            checks.append(Diagnosis(name, result, detail))

        try:
            yield found
        except ImapsortError as error:
            found(str(error), Grade.FAILED)

    secret = session = layout = None
    with step("state") as found:
        found(*_check_state(account))
    with step("secret") as found:
        secret = credentials.secret(account)
        found(*_describe_secret(account))
    with step("TLS") as found:
        session = connect(account, read_only=True)
        found(f"{account.host}:{account.port} has a trusted certificate")
    if session:
        with session:
            with step("login") as found:
                if secret:
                    log_in(session, secret)
                    found(f"accepted for {account.username}")
            if session.capabilities:
                note_good_login(account)
                checks += _check_capabilities(session)
                with step("folders") as found:
                    layout = assign_roles(session.list_folders(), account.folders)
                    session.open(layout.inbox)
                    session.open(layout.junk)
                    found(f"spam goes to {layout.junk.name}")
                    checks += _check_other_folders(session, layout)
                if not any(check.result is Grade.FAILED for check in checks):
                    with step("pass") as found:
                        checks += _rehearse(session)
    return checks, layout


def note_good_login(account: Account) -> None:
    """A login has just worked, so passes need not wait out earlier refusals."""
    with contextlib.suppress(ImapsortError), open_for_reading(account) as state:
        if state.row.health().refusals:
            access.clear_refusals(state)


def _check_state(account: Account) -> tuple[str, Grade]:
    if not account.database.exists():
        return f"the first pass will create {account.database}", Grade.OK
    with open_state(account) as state:
        state.check_integrity()
        state.row.update(mailbox=state.row.health().mailbox)  # fails if it cannot be written
        Trainer(state, time.time()).check_stored()
    return f"{account.database} is sound", Grade.OK


def _rehearse(session: Session) -> list[Diagnosis]:
    """A whole pass, on a copy of the state and a session that cannot write."""
    with open_state(session.account, scratch=True) as state:
        last_problems = list(state.memos.passes.get().problems)
        if failure := state.row.health().last_error:
            # Less its cure, which may be to run this very command.
            cause = failure.rsplit("; ", 1)[0].removesuffix(".")
            last_problems.append(f"{cause}; see `imapsort status`.")
        report = make_pass(state, session)
        stopping = [*stoppages(state), *report.layout.problems]
    checks = [
        Diagnosis("pass", Grade.FAILED if each in stopping else Grade.NOTE, each)
        for each in report.troubles
    ]
    # A rehearsal writes nothing, so only a real pass meets a full mailbox or a refused folder.
    refused = [
        Diagnosis("last pass", Grade.NOTE, each)
        for each in last_problems
        if each not in report.troubles
    ]
    new = f"{report.arrivals:,} new message{'' if report.arrivals == 1 else 's'}"
    went_well = Diagnosis("pass", Grade.OK, f"rehearsed on {new}; nothing was changed")
    return (checks or [went_well]) + refused


def _describe_secret(account: Account) -> tuple[str, Grade]:
    file = account.password_file
    if file and file.stat().st_mode & 0o077:
        return f"others can read {file}; run chmod 600 on it", Grade.NOTE
    if credentials.is_in_keyring(account):
        return "in the keyring; for cron, run `imapsort login --store file`", Grade.OK
    return "found", Grade.OK


def _check_other_folders(session: Session, layout: Layout) -> list[Diagnosis]:
    names = unmatched(session.account.folders, list(layout.roles))
    notes = [f"the config names '{name}', which the server does not have" for name in names]
    for folder in layout.having(Role.SENT) + layout.having(Role.KEPT):
        try:
            session.open(folder)
        except CommandRefusedError:
            notes.append(f"{folder.name} cannot be opened; check its permissions, or `ignore` it")
    return [Diagnosis("folders", Grade.NOTE, note) for note in notes]


def _check_capabilities(session: Session) -> list[Diagnosis]:
    offered = session.capabilities
    if session.can_move:
        moving = Diagnosis("moving", Grade.OK, "with MOVE")
    elif "UIDPLUS" in offered:
        moving = Diagnosis("moving", Grade.OK, "with COPY and UID EXPUNGE, as there is no MOVE")
    else:
        detail = "without MOVE or UIDPLUS, originals stay marked deleted until your client expunges"
        moving = Diagnosis("moving", Grade.NOTE, detail)
    if "IDLE" in offered:
        return [moving, Diagnosis("watching", Grade.OK, "with IDLE")]
    return [moving, Diagnosis("watching", Grade.NOTE, "the server has no IDLE, so `watch` polls")]
