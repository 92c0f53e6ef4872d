"""Serving the chosen accounts side by side, so that one's failure or delay is its own."""

import contextlib
import signal
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from imapsort.cli import heap, output
from imapsort.cli.progress import Bars
from imapsort.config import reader
from imapsort.config import settings as config
from imapsort.config.settings import Account
from imapsort.engine.progress import Progress
from imapsort.errors import StoppedError

T = TypeVar("T")

# After a signal, how long an account has to finish the move that it is in the middle of.
GRACE_SECONDS = 3


def chosen(arguments: Namespace) -> tuple[Account, ...]:
    return reader.load(config.locate(arguments.config)).select(arguments.account)


class Served(NamedTuple, Generic[T]):
    """What a job gave for each account, or why it failed."""

    results: list[tuple[Account, T]]
    failures: list[tuple[Account, str]]

    @property
    def exit_code(self) -> int:
        return 1 if self.failures else 0

    def say_json(self, describe: Callable[[T], dict[str, object]]) -> None:
        done = [
            {"account": each.name, "error": None, **describe(result)}
            for each, result in self.results
        ]
        output.say_json(
            done + [{"account": each.name, "error": why} for each, why in self.failures]
        )


def serve(
    accounts: Sequence[Account],
    job: Callable[[Account, Progress], T],
    stop: threading.Event | None = None,
) -> Served[T]:
    """Failures are reported here. Given `stop`, SIGTERM and Ctrl-C set it."""
    results: dict[str, T] = {}
    failures: dict[str, str] = {}
    finished = {account.name: threading.Event() for account in accounts}

    def attempt(account: Account) -> None:
        try:
            results[account.name] = job(account, bars.bar(account.name))
        except StoppedError:
            pass
        except Exception as error:
            failures[account.name] = output.sentence(error)
        finally:
            finished[account.name].set()

    if len(accounts) > 2:
        heap.share_among_threads()
    with Bars() as bars, contextlib.suppress(_OutOfTime), _stopping_on_signals(stop):
        if len(accounts) == 1:  # with no other thread, large batches may use a second core
            attempt(accounts[0])
        else:
            for account in accounts:
                threading.Thread(target=attempt, args=[account], daemon=True).start()
            for event in finished.values():
                event.wait()
    outcomes = Served(
        [(each, results[each.name]) for each in accounts if each.name in results],
        [(each, failures[each.name]) for each in accounts if each.name in failures],
    )
    for account, why in outcomes.failures:
        output.warn(f"{account.name}: {why}", "red")
    return outcomes


class _OutOfTime(BaseException):
    """No Exception, so that no job takes it for a fault of its own."""


@contextlib.contextmanager
def _stopping_on_signals(stop: threading.Event | None) -> Iterator[None]:
    """SIGTERM and Ctrl-C set `stop`, and the block is cut short if it does not end soon after."""
    is_serving = True

    def stop_soon(*_: object) -> None:
        if stop and not stop.is_set():
            stop.set()
            if not is_serving:
                raise StoppedError
            signal.signal(signal.SIGALRM, give_up)
            signal.alarm(GRACE_SECONDS)

    def give_up(*_: object) -> None:
        if is_serving:
            raise _OutOfTime

    for number in (signal.SIGTERM, signal.SIGINT) if stop else ():
        signal.signal(number, stop_soon)
    try:
        yield
    finally:
        is_serving = False
