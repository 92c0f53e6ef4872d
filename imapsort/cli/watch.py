"""`watch`."""

import signal
import sys
import threading
import time
from argparse import Namespace

from imapsort.cli import accounts, events, heap, output
from imapsort.cli.run import notes_on
from imapsort.cli.sentry import Sentry
from imapsort.config import settings
from imapsort.config.follower import Follower
from imapsort.engine.passes import PassReport
from imapsort.errors import UsageError
from imapsort.watcher import Stop, Watcher

CONFIG_CHECK_SECONDS = 1
TRIM_SECONDS = 30


def watch(arguments: Namespace) -> int:
    config = Follower(settings.locate(arguments.config), arguments.account, _say_config_changed)
    stop, threads = Stop(), dict[str, threading.Thread]()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    heap.share_among_threads()
    sentry = Sentry(config, lambda problem: output.warn(_line("alarm", problem), "red"))
    threading.Thread(target=sentry.keep_watch, args=[stop], daemon=True).start()
    trimmed_at = time.monotonic()
    while not stop.is_set():
        wanted = config.accounts()
        for name in threads.keys() - wanted.keys():
            if not threads[name].is_alive():
                del threads[name]
                output.warn(_line(name, "It has left the config, and is no longer watched."))
        for name in wanted:
            if name not in threads or not threads[name].is_alive():
                journal = _Journal(name, arguments, sentry)
                watcher = Watcher(
                    lambda name=name: config.accounts().get(name),  # type: ignore[misc]
                    stop,
                    journal.passed,
                    journal.failed,
                )
                threads[name] = threading.Thread(target=watcher.watch, daemon=True)
                threads[name].start()
        stop.sleep(CONFIG_CHECK_SECONDS)
        if time.monotonic() - trimmed_at >= TRIM_SECONDS:
            trimmed_at = time.monotonic()
            heap.give_back_unused()
    deadline = time.monotonic() + accounts.GRACE_SECONDS
    for thread in threads.values():
        thread.join(deadline - time.monotonic())
    return 0


def _say_config_changed(error: UsageError | None) -> None:
    if error:
        output.warn(_line("config", f"{error} The former config stays in use."), "red")
    else:
        output.warn(_line("config", "It has changed, and is now in use."))


class _Journal:
    """What `watch` prints: a line for each thing that happens."""

    def __init__(self, name: str, arguments: Namespace, sentry: Sentry) -> None:
        self._sentry = sentry
        self._name, self._json, self._verbose = name, arguments.json, arguments.verbose
        self._connected = False

    def passed(self, report: PassReport) -> None:
        for note in notes_on(report, all_of_them=not self._connected):
            output.warn(_line(self._name, note), "yellow")
        if self._json:
            for event in report.events:
                output.say_json({"account": self._name, **events.as_json(event)}, one_line=True)
        else:
            self._narrate(report)
        self._connected = True
        self._sentry.passed(self._name)

    def failed(self, error: Exception, pause: float) -> None:
        self._connected = False
        text = f"{output.sentence(error)} Trying again in {pause:.0f} s."
        output.warn(_line(self._name, text), "red")
        self._sentry.failed(self._name, error)

    def _narrate(self, report: PassReport) -> None:
        lines = [] if self._connected else ["Connected, and watching for mail."]
        if learned := events.learned(report.events):
            lines.append(f"Learned from {output.examples(learned)}.")
        # Service logs are often readable by others, so senders and subjects need -v.
        private = self._verbose or sys.stdout.isatty()
        for event in events.moves(report.events):
            which = f" {event.sender}: {event.subject}" if private else ""
            lines.append(f"{event.action.capitalize()} ID {event.id} to {event.folder}.{which}")
        for event in events.warnings(report.events):
            which = f" {event.sender}: {event.subject} ({event.reason})" if private else ""
            lines.append(f"Left ID {event.id} in INBOX, though it may be an impostor's.{which}")
        for line in lines:
            output.say(_line(self._name, line))


def _line(about: str, text: str) -> str:
    return f"{time.strftime('%Y-%m-%d %H:%M:%S')} {about}: {text}"
