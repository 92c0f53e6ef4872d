"""Switches off each defence in turn, and lists the tests of events that then fail.

It fails if no test notices the loss of a defence, or if a test notices the loss of none.
"""

import argparse
import contextlib
import io
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import pytest

from benchmarks.report import heading, row
from imapsort.engine.drags import Drags
from imapsort.engine.observe import download
from imapsort.learn.check import Check, Findings
from imapsort.learn.examples import Basis, LeftOut
from imapsort.learn.likeness import Repeats
from imapsort.mail.message import Message

_TESTS = Path(__file__).parents[2] / "tests" / "engine"
_added_to = Drags.added_to
_admit, _check, _read = Repeats.admit, Check.run, download._read


class Defence(NamedTuple):
    tests: str  # those that are about it, as for `pytest -k`
    switched_off: dict[str, object]  # what to replace, and with what


def _admit_all(repeats: Repeats, message: Message) -> bool:
    """With a limit of one it counts the wordings in a bulk move, which is another defence."""
    return repeats._most > 1 or _admit(repeats, message)


def _believe_all(check: Check, undone: Collection[int]) -> Findings:
    found = _check(check, undone)
    spared = [each if each is LeftOut.REAL_SENDER else None for each in found.reasons]
    return found._replace(reasons=spared)


def _all_are_slips(check: Check) -> set[int]:
    return {at for at, each in enumerate(check.examples) if each.basis is Basis.VERDICT}


def _read_as_it_is(raw: bytes, delivery: Any, unwrap: bool) -> Any:
    return _read(raw, delivery, False)


def _as_to_a_stranger(drags: Drags, found: Any, message: Message, history: Any) -> Any:
    return _added_to(drags, found, message, history._replace(kept=0))


def _never(*_: object, **__: object) -> bool:
    return False


_CHOOSE, _DECIDE, _DRAGS = "imapsort.learn.choose", "imapsort.rules.decide", "imapsort.rules.drags"
_NOT_SPARED = {"imapsort.learn.check._is_from_real_sender": _never}
_NOT_CREDIBLE = {f"{_DECIDE}._is_credible": _never}
_ENGINE_DRAGS = "imapsort.engine.drags.Drags"
DEFENCES = {
    "cap": Defence("flood", {"imapsort.learn.likeness.Repeats.admit": _admit_all}),
    "check": Defence("kept_spam or misfiled", {"imapsort.learn.check.Check.run": _believe_all}),
    "slips": Defence("slip_or_tidying", {f"{_CHOOSE}._slips": lambda *_: set()}),
    "verdicts": Defence("no_slip", {f"{_CHOOSE}._slips": _all_are_slips}),
    "unwrapping": Defence("reports", {"imapsort.engine.observe.download._read": _read_as_it_is}),
    "real-sender": Defence("template or invoice", _NOT_SPARED),
    "credible": Defence("right_drag", _NOT_CREDIBLE),
    "real-sender-and-credible": Defence("right_drag", _NOT_SPARED | _NOT_CREDIBLE),
    "ending": Defence("two_drags or airline or substack", {f"{_DRAGS}.DRAGS_TO_END_MAILINGS": 99}),
    "known-senders": Defence("hijacked", {f"{_ENGINE_DRAGS}.added_to": _as_to_a_stranger}),
    "follow-ups": Defence("pitches", {"imapsort.engine.drags.has_junked_writer": _never}),
    "copies": Defence("repeat or again", {f"{_ENGINE_DRAGS}._copies_junked": _never}),
}


class _Outcomes:
    """A pytest plugin that notes the events whose tests ran, and those that failed."""

    def __init__(self) -> None:
        self.ran: set[str] = set()
        self.failed: set[str] = set()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        event = report.nodeid.partition("[")[2].rstrip("]")
        self.ran.add(event)
        if report.failed:
            self.failed.add(event)


def _test_with(replacements: dict[str, object], only: str) -> _Outcomes:
    outcomes = _Outcomes()
    files = [str(_TESTS / name) for name in ("test_life.py", "test_drags.py")]
    with contextlib.ExitStack() as stack:
        for target, replacement in replacements.items():
            stack.enter_context(mock.patch(target, replacement))
        said = stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        code = pytest.main([*files, "--tb=line", "-k", f"test_event_of and ({only})"], [outcomes])
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise SystemExit(said.getvalue())
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.life.defences", description=__doc__)
    parser.add_argument("--defences", nargs="+", choices=DEFENCES, default=[*DEFENCES])
    arguments = parser.parse_args()
    defences = {name: DEFENCES[name] for name in arguments.defences}
    asked = " or ".join(each.tests for each in defences.values())
    whole = _test_with({}, "test" if defences == DEFENCES else asked)
    heading("Switched off", "Tests that fail")
    row("Nothing", ", ".join(sorted(whole.failed)) or "none")
    idle, all_noticed = whole.ran - whole.failed, True
    for name, defence in defences.items():
        failed = _test_with(defence.switched_off, defence.tests).failed - whole.failed
        row(name, ", ".join(sorted(failed)) or "none")
        idle, all_noticed = idle - failed, all_noticed and bool(failed)
    print("\nNever failed:", ", ".join(sorted(idle)) or "none")
    raise SystemExit(bool(whole.failed or idle or not all_noticed))


if __name__ == "__main__":
    main()
