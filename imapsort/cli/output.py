"""Printing. Everything passes through `printable`, so text from mail stays text."""

import json
import os
import re
import sys
import time
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TextIO

from imapsort.errors import ImapsortError
from imapsort.learn.classifiers import Label

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}
# Controls, direction overrides, lone surrogates and line breaks.
_UNPRINTABLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_NUMBER = re.compile(r"[+-]?[<>]?[0-9.,]*%?")


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join("?" if unicodedata.category(char) in _UNPRINTABLE else char for char in text)


def say(text: str = "", style: str | None = None, *, hanging: int | None = None) -> None:
    _write(sys.stdout, _wrapped(printable(text), sys.stdout, hanging), style)


def say_command(lead: str, words: str) -> None:
    """An imapsort command on a line of its own, never wrapped, so that it can be pasted."""
    say(lead)
    _write(sys.stdout, printable(f"  imapsort {words}"), None)


def warn(text: str, style: str | None = None) -> None:
    _write(sys.stderr, _wrapped(printable(text), sys.stderr), style)


def say_json(value: object, *, one_line: bool = False) -> None:
    sys.stdout.write(json.dumps(value, indent=None if one_line else 2) + "\n")


def say_table(
    rows: Sequence[Sequence[str]],
    *,
    indent: int = 0,
    styles: Sequence[str | None] = (),
    notes: Sequence[str] = (),
) -> None:
    """On a terminal, the widest columns are cut to fit. Columns of numbers align right.

    A row's note goes under it.
    """
    from rich.cells import cell_len, set_cell_size

    cells = [[printable(cell) for cell in row] for row in rows]
    by_column = list(zip(*cells, strict=True))
    widths = [max(map(cell_len, column)) for column in by_column]
    # The first row may be the titles.
    numeric = [all(map(_NUMBER.fullmatch, column[1:] or column)) for column in by_column]
    if sys.stdout.isatty():
        while (
            widths
            and indent + sum(widths) + 2 * len(widths) - 2 > columns(sys.stdout)
            and max(widths) > 8
        ):
            widths[widths.index(max(widths))] -= 1

    def fit(cell: str, width: int, is_numeric: bool) -> str:
        if cell_len(cell) > width:
            return set_cell_size(cell, width - 1) + "…"
        return cell.rjust(width) if is_numeric else set_cell_size(cell, width)

    for index, row in enumerate(cells):
        line = " " * indent + "  ".join(map(fit, row, widths, numeric))
        _write(sys.stdout, line.rstrip(), styles[index] if index < len(styles) else None)
        if index < len(notes) and notes[index]:
            say(" " * (indent + widths[0] + 2) + notes[index], "dim")


def sentence(error: Exception) -> str:
    if isinstance(error, ImapsortError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return (
            f"Cannot use {error.filename or 'a file'} ({error.strerror}); check it and run again."
        )
    # Only its kind and place: the text of an unforeseen error may hold a secret or mail.
    place, trace = "", error.__traceback__
    while trace:
        module = trace.tb_frame.f_globals.get("__name__", "")
        place = f"{module}, line {trace.tb_lineno}" if module.startswith("imapsort") else place
        trace = trace.tb_next
    return f"imapsort has a fault ({type(error).__name__} in {place}); please report it."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def examples(numbers: Mapping[Label, int]) -> str:
    spam, ham = numbers.get(Label.SPAM, 0), numbers.get(Label.HAM, 0)
    parts = [f"{spam:,} spam" if spam else "", count(ham, "good message") if ham else ""]
    return " and ".join(filter(None, parts)) or "no messages"


def local_time(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp))


def iso_time(timestamp: float | None) -> str | None:
    return (
        None if timestamp is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(timestamp))
    )


def columns(stream: TextIO) -> int:
    return os.get_terminal_size(stream.fileno()).columns or 80


def _wrapped(text: str, stream: TextIO, hanging: int | None = None) -> str:
    if not stream.isatty() or len(text) <= columns(stream):
        return text
    import textwrap

    return textwrap.fill(
        text,
        columns(stream),
        subsequent_indent=" " * (hanging or len(text) - len(text.lstrip())),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _write(stream: TextIO, printable_text: str, style: str | None) -> None:
    wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if style and wants_colour and stream.isatty():
        printable_text = f"\x1b[{_STYLES[style]}m{printable_text}\x1b[0m"
    stream.write(printable_text + "\n")
