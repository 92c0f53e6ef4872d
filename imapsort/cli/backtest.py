"""`backtest`."""

from argparse import Namespace
from dataclasses import asdict

from imapsort.actions import backtest as replay
from imapsort.actions.backtest import Backtest, SortedExample
from imapsort.actions.outlook import USUAL_WEIGHT
from imapsort.cli import accounts, events, output
from imapsort.config.settings import Account
from imapsort.engine.access import open_session
from imapsort.engine.passes import make_pass
from imapsort.engine.progress import Progress
from imapsort.learn.classifiers import Label
from imapsort.learn.filing.placed import FolderResult
from imapsort.rules.moves import Action
from imapsort.store.state import open_for_reading

MISTAKES_SHOWN = 10
FEW = 100  # good messages
WORTH_NAMING = (0.4, 0.95)  # the share filed, and the share of that right

FilingResults = dict[str, FolderResult]


def backtest(arguments: Namespace) -> int:
    def job(account: Account, progress: Progress) -> tuple[Backtest, FilingResults]:
        with open_for_reading(account) as state:
            if state.is_scratch:  # before the first pass
                with open_session(state) as session:
                    make_pass(state, session, progress)
            return replay.backtest(state, progress), replay.filing_forecast(state)

    outcomes = accounts.serve(accounts.chosen(arguments), job)
    if arguments.json:
        outcomes.say_json(lambda results: _as_json(*results))
    else:
        for account, (result, folders) in outcomes.results:
            say_backtest(account, result)
            _say_folders(folders)
    return outcomes.exit_code


def say_backtest(account: Account, result: Backtest) -> None:
    if not result.trials:
        output.say(f"{account.name}: there is no labelled mail to test on yet.")
        return
    output.say(
        f"{account.name}: sorted {len(result.trials):,} of your latest messages again, "
        f"after learning from {result.learned_first:,} before them."
    )
    spam_aside, good_aside = (
        len(result.of(label, Action.SET_ASIDE)) for label in (Label.SPAM, Label.HAM)
    )
    junked, suspects = (result.of(Label.HAM, Action.MOVED, doubted=it) for it in (False, True))
    lines = {
        "Spam caught": _share(result, Label.SPAM),
        "Good mail junked": _share(result, Label.HAM),
        "Close calls": (spam_aside or good_aside)
        and f"{spam_aside:,} more spam and {output.count(good_aside, 'good message')}, which "
        f"`unsure` {'sets' if account.folders.unsure else 'would set'} aside",
    }
    for title, text in lines.items():
        if text:
            output.say(f"  {title:<18}{text}", hanging=20)
    if caveat := _caveat(result):
        output.say(f"  {caveat}", "dim")
    _say_mail("The good mail that it would have junked:", junked)
    _say_mail(
        f"Not counted: it would also junk {len(suspects):,} that you kept, and that look like "
        "spam. `imapsort allow` the senders that you want:",
        suspects,
    )


def _share(result: Backtest, label: Label) -> str:
    if not (expected := result.expected(label)):
        return "there is none to test on"
    low, likely, high = expected
    if label is Label.SPAM:
        outlook = f"about {min(likely, 0.99):.0%} ({low:.0%} to {high:.0%})"
        outlook += ", going mostly by what is usual" * (len(result.of(label)) < USUAL_WEIGHT)
    else:
        outlook = f"{low:.1%} to {high:.1%}" if low else f"at most {high:.1%}"
        outlook += ", as so few prove little" * (len(result.of(label)) < FEW)
    return f"{len(result.of(label, Action.MOVED)):,} of {len(result.of(label)):,}; expect {outlook}"


def _caveat(result: Backtest) -> str:
    if result.past_provider or not result.of(Label.SPAM):
        return ""
    return (
        "This assumes that you drag its misses to Junk. What your provider lets through may be "
        "harder than the spam that is there now."
    )


def _say_mail(title: str, trials: list[SortedExample]) -> None:
    rows = [
        [events.chance(each.score), each.example.message.sender, each.example.message.subject]
        for each in sorted(trials, key=lambda each: each.score)
    ]
    if rows:
        output.say(f"  {title}")
        output.say_table(rows[:MISTAKES_SHOWN], indent=4)


def _say_folders(folders: FilingResults) -> None:
    rows = [["Folder", "Tested", "Filed there", "Rightly", ""]]
    for name, found in sorted(folders.items(), key=lambda item: -item[1].right):
        is_good = found.right >= max(
            WORTH_NAMING[0] * found.tested, WORTH_NAMING[1] * found.filed, 1
        )
        numbers = (found.tested, found.filed, found.right)
        rows.append([name, *map(str, numbers), "worth naming" if is_good else "not yet"])
    if folders:
        output.say("  How well `file_into` could file your folders:")
        output.say_table(rows, indent=4, styles=["dim"])


def _as_json(result: Backtest, folders: FilingResults) -> dict[str, object]:
    ham, spam = (len(result.of(label)) for label in Label)
    junked, caught = (result.of(label, Action.MOVED) for label in Label)
    for_ham, for_spam = map(result.expected, Label)
    return {
        "warm_up": result.learned_first,
        "ham": ham,
        "spam": spam,
        "spam_caught": len(caught),
        "spam_caught_expected": for_spam and for_spam.likely,
        "spam_caught_range": for_spam and (for_spam.low, for_spam.high),
        "ham_junked": [
            {
                "time": output.iso_time(each.example.arrived),
                "sender": each.example.message.sender,
                "subject": each.example.message.subject,
                "score": each.score,
            }
            for each in junked
        ],
        "ham_junked_range": for_ham and (for_ham.low, for_ham.high),
        "past_provider": result.past_provider,
        "doubted": {label: len(result.of(label, doubted=True)) for label in Label},
        "close_calls": {label: len(result.of(label, Action.SET_ASIDE)) for label in Label},
        "folders": {name: asdict(found) for name, found in folders.items()},
    }
