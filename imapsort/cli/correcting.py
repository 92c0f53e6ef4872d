"""`undo` and `forget`."""

import functools
import sys
import time
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator, Mapping, Sequence

from imapsort.actions import forget as forgetting
from imapsort.actions import undo as undoing
from imapsort.actions.undo import Meaning
from imapsort.cli import accounts, events, output, prompts
from imapsort.cli.options import span, whole_number
from imapsort.config.settings import Account
from imapsort.engine.access import open_session
from imapsort.engine.gather import BEYOND_DOUBT
from imapsort.engine.progress import Progress
from imapsort.errors import UsageError
from imapsort.store.log import Event
from imapsort.store.state import open_for_reading, open_state


def undo(arguments: Namespace) -> int:
    ids, seconds = _ids_and_span(arguments)
    chosen = accounts.chosen(arguments)
    named, recent = events.find(chosen, ids), {}
    for account in chosen if seconds else ():
        with open_for_reading(account) as state:
            recent[account.name] = undoing.moves_since(state, time.time() - seconds)

    def job(account: Account, progress: Progress, *, dry_run: bool = False) -> undoing.Undone:
        asked, moves = named.get(account.name, []), recent.get(account.name, [])
        if not asked and not moves:
            return undoing.Undone()
        with (
            open_state(account, scratch=dry_run) as state,
            state.locked(),
            open_session(state) as session,
        ):
            return undoing.undo(
                state, session, asked, moves, progress, teach=not arguments.no_learn
            )

    # What a span teaches depends on what is still there, so it is rehearsed.
    spanned = [each for each in chosen if recent.get(each.name)]
    rehearsal = accounts.serve(spanned, functools.partial(job, dry_run=True))
    if not _agrees_to_undo({each.name: it for each, it in rehearsal.results}, arguments):
        output.warn("Nothing was moved.")
        return 1
    failed = {account.name for account, _ in rehearsal.failures}
    outcomes = accounts.serve(
        [each for each in chosen if (seconds or each.name in named) and each.name not in failed],
        job,
    )
    outcomes.failures.extend(rehearsal.failures)
    for account, (undone, elsewhere, _) in outcomes.results:
        if not arguments.json and (undone or not elsewhere):
            output.say(
                f"{account.name}: moved {output.count(len(undone), 'message')} back to INBOX."
            )
            output.say_table([[event.sender, event.subject] for event in undone], indent=2)
        for event in elsewhere:
            output.warn(
                f"{account.name}: ID {event.id} is not in Junk, nor where imapsort put it, so "
                "there is nothing to undo."
            )
    if arguments.json:
        outcomes.say_json(lambda it: {"undone": [events.as_json(each) for each in it.events]})
    return outcomes.exit_code or int(any(result.elsewhere for _, result in outcomes.results))


def _agrees_to_undo(rehearsed: Mapping[str, undoing.Undone], arguments: Namespace) -> bool:
    """Says what a whole span takes in, and what that will teach. It asks only on a terminal."""
    touched = [name for name, result in rehearsed.items() if result.events]
    if not touched:
        return True
    say = output.warn if arguments.json else output.say
    moves = sum(len(each.events) for each in rehearsed.values())
    lessons = [lesson for each in rehearsed.values() for lesson in each.lessons]
    where = f" in {len(touched)} accounts ({', '.join(touched)})" if len(touched) > 1 else ""
    say(f"This undoes {output.count(moves, 'move')}{where}.")
    for line in ["It teaches nothing."] if arguments.no_learn else _in_words(lessons):
        say(line)
    asks = prompts.can_ask() and sys.stdout.isatty() and not arguments.yes
    return not asks or prompts.agrees("Go on?", default=False)


def _in_words(lessons: Sequence[tuple[Event, Meaning]]) -> Iterator[str]:
    def having(meaning: Meaning) -> list[Event]:
        return [move for move, its in lessons if its is meaning]

    def messages(moves: Sequence[Event]) -> str:
        return output.count(len(moves), "message")

    def senders(moves: Sequence[Event]) -> str:
        return output.count(len({each.sender for each in moves}), "sender")

    if taught := having(Meaning.GOOD_MAIL):
        yield f"It will learn {messages(taught)} as good mail, and protect {senders(taught)}."
        if sure := sum((each.score or 0) >= BEYOND_DOUBT for each in taught):
            yield f"It took {sure:,} of these for sure spam, and will let such mail through."
    if tidied := having(Meaning.TIDYING):
        yield (
            f"It will learn nothing from {messages(tidied)}, being mostly unrelated, plain "
            "spam. To teach it a mistake, undo that message by its ID instead."
        )
    if unfiled := having(Meaning.STAYS_IN_INBOX):
        yield f"From {messages(unfiled)} that it filed, it will learn what stays in INBOX."
    if taught or unfiled:
        yield "To bring mail back and teach nothing, add --no-learn."


def _ids_and_span(arguments: Namespace) -> tuple[list[int], int]:
    try:
        ids = [whole_number(word) for word in arguments.ids if word.isdigit()]
        spans = [span(word) for word in arguments.ids if not word.isdigit()]
    except ArgumentTypeError as error:
        raise UsageError(f"{error}, or an ID from `imapsort log`.") from None
    seconds = max([*spans, arguments.since or 0])
    if not ids and not seconds:
        raise UsageError("Say what to undo: IDs from `imapsort log`, or a time span such as 2h.")
    return ids, seconds


def forget(arguments: Namespace) -> int:
    chosen = accounts.chosen(arguments)
    named = events.find(chosen, arguments.ids)

    def job(account: Account, _: Progress) -> tuple[list[int], list[str]]:
        with open_state(account) as state, state.locked():
            protected = forgetting.forget(state, named[account.name])
        return [event.id for event in named[account.name]], protected

    outcomes = accounts.serve([each for each in chosen if each.name in named], job)
    if arguments.json:
        outcomes.say_json(lambda result: {"forgot": result[0], "still_protected": result[1]})
        return outcomes.exit_code
    for account, (ids, protected) in outcomes.results:
        output.say(f"{account.name}: forgot {output.count(len(ids), 'message')}.")
        for sender in protected:
            output.say(
                f"  {sender} stays protected by the rescue; `imapsort block` overrides that."
            )
    return outcomes.exit_code
