"""`retrain` and `train`."""

import contextlib
from argparse import Namespace
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from imapsort.actions import retrain as retraining
from imapsort.actions import train as importing
from imapsort.cli import accounts, output
from imapsort.cli.progress import Bars
from imapsort.config.settings import Account
from imapsort.engine.progress import Progress
from imapsort.engine.troubles import stoppages
from imapsort.errors import UsageError
from imapsort.learn.classifiers import Label
from imapsort.mailfiles.finding import Source, find_mail
from imapsort.store.pruning import EXCERPT_LIMITS
from imapsort.store.state import open_state


@dataclass(frozen=True)
class _Trained:
    summary: str
    examples: dict[Label, int]
    problems: list[str]


def retrain(arguments: Namespace) -> int:
    def job(account: Account, progress: Progress) -> _Trained:
        with open_state(account) as state:
            damaged = retraining.retrain(state, progress, rescan=arguments.rescan)
            held = state.examples.count()
            dropped = f"; dropped {output.count(damaged, 'damaged excerpt')}" if damaged else ""
            summary = f"rebuilt the model from {output.examples(held)}{dropped}"
            return _Trained(summary, held, stoppages(state))

    return _report(accounts.serve(accounts.chosen(arguments), job), arguments)


def train(arguments: Namespace) -> int:
    paths = {Label.SPAM: arguments.spam or [], Label.HAM: arguments.ham or []}
    if not any(paths.values()):
        raise UsageError("Say what to learn from, with --spam PATH, --ham PATH or both.")
    chosen = accounts.chosen(arguments)
    if len(chosen) > 1:
        names = ", ".join(account.name for account in chosen)
        output.warn(f"This teaches all {len(chosen)} accounts ({names}); --account picks one.")
    with contextlib.ExitStack() as open_files, Bars() as bars:
        sources = {label: _find(given, label, open_files) for label, given in paths.items()}
        imports = importing.read_files(sources, bars.bar())

    def job(account: Account, progress: Progress) -> _Trained:
        with open_state(account) as state:
            learned = importing.train(state, imports, progress)
            known = len(imports) - learned.total()
            summary = f"learned from {output.examples(learned)}"
            summary += f"; {known:,} had a label already" if known else ""
            return _Trained(summary, state.examples.count(), stoppages(state))

    return _report(accounts.serve(chosen, job), arguments)


def _find(paths: list[str], label: Label, open_files: contextlib.ExitStack) -> list[Source]:
    files = [Path("/dev/stdin" if path == "-" else path) for path in paths]
    found = [find_mail(file, label, open_files) for file in files]
    sources = [source for each in found for source in each.sources]
    passed_over = sum((each.passed_over for each in found), Counter[str]())
    if (surplus := len(sources) - EXCERPT_LIMITS[label][0]) > 0:
        passed_over[f"before the last {EXCERPT_LIMITS[label][0]:,}, as no more are kept"] = surplus
    if passed_over:
        counts = "; ".join(f"{number:,} {why}" for why, number in passed_over.most_common())
        output.warn(f"Passed over in --{label}: {counts}.", "yellow")
    return sources


def _report(outcomes: accounts.Served[_Trained], arguments: Namespace) -> int:
    if arguments.json:
        outcomes.say_json(asdict)
        return outcomes.exit_code
    for account, trained in outcomes.results:
        output.say(f"{account.name}: {trained.summary}.")
        for problem in trained.problems:
            output.warn(f"{account.name}: {problem}", "yellow")
    return outcomes.exit_code
