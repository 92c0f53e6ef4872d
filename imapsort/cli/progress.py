"""Progress bars for long work, on a terminal only."""

import sys
import threading
import time
from typing import TYPE_CHECKING

from imapsort.cli.output import printable
from imapsort.engine.progress import Progress, silent

if TYPE_CHECKING:
    import rich.progress

SHOW_AFTER, REDRAW_AFTER = 0.3, 0.1  # seconds


class Bars:
    """One bar for each account. They are gone when the work is done."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._drawn = 0.0
        self._lock = threading.Lock()
        self._display: rich.progress.Progress | None = None
        self._tasks: dict[str, rich.progress.TaskID] = {}

    def __enter__(self) -> "Bars":
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()

    def bar(self, owner: str = "") -> Progress:
        if not sys.stderr.isatty():
            return silent
        return lambda task, done, total: self._show(owner, task, done, total)

    def _show(self, owner: str, task: str, done: int, total: int) -> None:
        if time.monotonic() - self._started < SHOW_AFTER:
            return
        title = printable(f"{owner}: {task}" if owner else task)[:35]
        with self._lock:
            display = self._display = self._display or _start_display()
            if owner not in self._tasks:
                self._tasks[owner] = display.add_task(title)
            display.update(self._tasks[owner], description=title, completed=done, total=total)
            if time.monotonic() - self._drawn >= REDRAW_AFTER:
                display.refresh()
                self._drawn = time.monotonic()


def _start_display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(30),
        progress.MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,  # its thread would keep large batches from a second core
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.start()
    return display
