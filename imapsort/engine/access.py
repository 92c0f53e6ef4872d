"""Logging in, without hammering a server that has refused the secret or asked for a pause."""

import contextlib
import threading
import time
from collections.abc import Iterator

from imapsort.credentials import sources as credentials
from imapsort.errors import (
    BusyError,
    ImapsortError,
    LoginRefusedError,
    StateError,
    StoppedError,
    ThrottledError,
)
from imapsort.imap.connect import connect, log_in
from imapsort.imap.session import Session
from imapsort.store.database import UnexplainedError
from imapsort.store.state import State

FREE_TRIES = 2
FIRST_PAUSE = 15 * 60
LONGEST_PAUSE = 6 * 3600


def open_session(state: State, stop: threading.Event | None = None) -> Session:
    """A session on a scratch state is read-only."""
    account, health = state.account, state.row.health()
    pause = health.not_before - time.time()
    paused = 0 < pause <= LONGEST_PAUSE  # any longer, and it is the clock that was wrong
    if paused and not health.refusals:
        raise ThrottledError(f"The server asked for a pause; {_minutes(pause)} of it left.", pause)
    secret = credentials.secret(account)
    if paused and health.refused_hint == _hint(state, secret):
        raise LoginRefusedError(
            f"The server refused this login {health.refusals} times, so imapsort waits "
            f"{_minutes(pause)} to spare the account a lock-out; correct the secret, or run "
            "`imapsort doctor` to try now."
        )
    try:
        try:
            session = _log_in(state, secret, stop)
        except LoginRefusedError:
            if not account.oauth or account.oauth.token_command:
                raise
            session = _log_in(state, credentials.secret(account, renew=True), stop)
    except LoginRefusedError:
        _note_refusal(state, secret)
        raise
    if health.refusals:
        clear_refusals(state)
    return session


@contextlib.contextmanager
def noting_failure(state: State) -> Iterator[None]:
    """For `status`. A state file in trouble is left as it is."""
    try:
        yield
    except (StateError, UnexplainedError, StoppedError, BusyError):
        raise
    except ImapsortError as error:
        state.row.update(last_error=str(error), last_error_at=time.time())
        if isinstance(error, ThrottledError):
            state.row.update(not_before=time.time() + error.seconds, refusals=0)
        raise
    except Exception as error:
        cause = f"imapsort failed unexpectedly ({type(error).__name__}); please report this."
        state.row.update(last_error=cause, last_error_at=time.time())
        raise


def clear_refusals(state: State) -> None:
    state.row.update(refusals=0, refused_hint=None, not_before=0)


def _log_in(state: State, secret: str, stop: threading.Event | None) -> Session:
    with contextlib.ExitStack() as on_failure:
        session = connect(state.account, read_only=state.is_scratch, stop=stop)
        on_failure.callback(session.abandon)
        log_in(session, secret)
        on_failure.pop_all()
    return session


def _note_refusal(state: State, secret: str) -> None:
    hint, health = _hint(state, secret), state.row.health()
    refusals = health.refusals + 1 if hint == health.refused_hint else 1
    pause = FIRST_PAUSE * 2 ** min(refusals - FREE_TRIES - 1, 10) if refusals > FREE_TRIES else 0
    not_before = time.time() + min(pause, LONGEST_PAUSE)
    state.row.update(refusals=refusals, refused_hint=hint, not_before=not_before)


def _hint(state: State, secret: str) -> bytes:
    """Two bytes: enough to notice that the login was corrected, far too few to reveal it."""
    import hashlib  # most logins are not refused

    account = state.account
    steady = b"" if account.oauth else secret.encode(errors="replace")  # tokens change by the hour
    return hashlib.pbkdf2_hmac("sha256", steady, account.mailbox.encode(), 100_000, dklen=2)


def _minutes(seconds: float) -> str:
    return f"{max(seconds / 60, 1):.0f} min"
