"""Every command, its help and the module that carries it out."""

import argparse
from collections.abc import Callable, Sequence
from typing import NamedTuple

from imapsort import __version__
from imapsort.cli import options
from imapsort.cli.options import Parser


class Subcommand(NamedTuple):
    module: str  # in this package, with a function named after the command
    summary: str
    details: str
    add_options: Callable[[Parser], None] = lambda _: None


COMMANDS = {
    "demo": Subcommand(
        "demo",
        "watch the sorter work on sample mail",
        "It needs no account, and leaves nothing behind.",
    ),
    "setup": Subcommand(
        "setup",
        "go from an address to a working, trained account",
        "It tests the login, stores the secret, adds the account to the config and learns from "
        "your mail. It moves nothing.",
        options.setup,
    ),
    "run": Subcommand(
        "run",
        "make one pass over every account",
        "The first pass learns from the mail that is already there, and moves nothing. With no "
        "terminal, a run that went well prints nothing.",
        options.run,
    ),
    "watch": Subcommand(
        "watch",
        "stay connected, and sort mail as it arrives",
        "It reconnects by itself, follows the config, and stops on SIGTERM or Ctrl-C.",
    ),
    "status": Subcommand(
        "status",
        "show how each account is doing",
        "Offline. It exits with 1 if passes fail or have stopped, if `watch` has ended and no pass "
        "has run since, or if the sorter is held back.",
    ),
    "doctor": Subcommand(
        "doctor",
        "check the config, the secret and the server",
        "Each failure comes with its cure. It rehearses a pass, and touches no mail.",
    ),
    "log": Subcommand(
        "log",
        "list what was moved and learned",
        "Its IDs work with explain, junk, undo and forget.",
        options.log,
    ),
    "digest": Subcommand(
        "digest",
        "print the digest as it would be now",
        "Offline. The `digest` key has it put into INBOX, daily or weekly.",
    ),
    "mailings": Subcommand(
        "mailings",
        "list who sends mailings, and which you never open",
        "With where each sender's now go. It asks the server what was opened, and changes nothing.",
        options.mailings,
    ),
    "explain": Subcommand(
        "explain",
        "show why a message scores as it does",
        "Offline, with the model as it is now.",
        options.explain,
    ),
    "junk": Subcommand(
        "junk",
        "move mail to Junk, as your verdict",
        "It teaches what dragging that mail would, read or not. `imapsort log --search TEXT` "
        "finds the IDs of mail in INBOX, and `imapsort undo ID` takes it back.",
        options.junk,
    ),
    "undo": Subcommand(
        "correcting",
        "bring mail that was moved back to INBOX",
        "The mail is never moved again. Without --no-learn, an ID also counts as your verdict, "
        "and a time span teaches what dragging that mail out of Junk would.",
        options.undo,
    ),
    "forget": Subcommand(
        "correcting",
        "drop a message's label and excerpt",
        "The model unlearns it. The mail stays where it is.",
        options.ids,
    ),
    "sweep": Subcommand(
        "sweep",
        "list the unread spam that is already in INBOX",
        "It moves nothing without --apply.",
        options.sweep,
    ),
    "backtest": Subcommand(
        "backtest",
        "forecast how well your mail will be sorted",
        "Each message is judged knowing only those before it. Nothing is changed.",
    ),
    "retrain": Subcommand(
        "training",
        "rebuild the model from the ledger",
        "Offline without --rescan, and even after Junk was emptied.",
        options.retrain,
    ),
    "train": Subcommand(
        "training",
        "learn from mail in files",
        "A path is an .eml or .emlx file, an mbox, a Maildir or a folder of these, compressed or "
        "not. Importing twice changes nothing.",
        options.train,
    ),
    "evaluate": Subcommand(
        "evaluate",
        "measure a classifier, or filing, on labelled mail",
        "Each message is scored and then learned. It needs no config.",
        options.evaluate,
    ),
    "allow": Subcommand(
        "lists",
        "never junk a sender's mail, unless it is forged",
        "With no sender, it prints the list and the protected correspondents.",
        options.senders,
    ),
    "block": Subcommand(
        "lists",
        "always move a sender's new mail to Junk",
        "It says which of their mail is still in INBOX. "
        "With no sender, it prints the list and the protected correspondents.",
        options.senders,
    ),
    "mode": Subcommand(
        "mode",
        "go live from shadow mode, or back",
        "In shadow mode it moves nothing, and only logs what it would move. With no mode, it "
        "prints each account's. A running `watch` follows the change.",
        options.mode,
    ),
    "backup": Subcommand(
        "backup",
        "copy the state file, even while it is in use",
        "The copy is consistent, private to you, and in the file's own format, so it can be made "
        "before an upgrade's first pass.",
        options.backup,
    ),
    "remove": Subcommand(
        "remove",
        "take an account out of the config, the state file and the secret store",
        "It asks first. No mail is touched.",
        options.remove,
    ),
    "login": Subcommand(
        "login",
        "store or renew a password or an OAuth grant",
        "The secret is tested before it is stored.",
        options.secret,
    ),
    "service": Subcommand(
        "service",
        "print a systemd unit, a launchd plist or a cron line",
        "It installs nothing without --install.",
        options.service,
    ),
    "completion": Subcommand(
        "completion",
        "print a shell completion script",
        'In bash: eval "$(imapsort completion bash)"',
        options.completion,
    ),
}


def build(names: Sequence[str] = tuple(COMMANDS)) -> Parser:
    parser = Parser(
        prog="imapsort",
        description="A spam sorter that learns from the mail you move into and out of Junk.",
        epilog="New here? Try `imapsort demo`, then `imapsort setup`.",
    )
    parser.add_argument("--version", action="version", version=f"imapsort {__version__}")
    options.shared(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name in names:
        command = COMMANDS[name]
        description = f"{command.summary[0].upper()}{command.summary[1:]}. {command.details}"
        # Suppressed, so that a shared option given before the command is not reset by it.
        shared = Parser(add_help=False, argument_default=argparse.SUPPRESS)
        options.shared(shared)
        own = commands.add_parser(
            name, help=command.summary, description=description, parents=[shared]
        )
        own.set_defaults(module=command.module)
        command.add_options(own)
    return parser


def parse(words: Sequence[str]) -> argparse.Namespace:
    # Building every command's parser would be a tenth of a run with nothing new.
    named = [name for name in COMMANDS if name in words]
    parser = build(named if named and not {"-h", "--help"} & set(words) else tuple(COMMANDS))
    arguments = parser.parse_args(words)
    if not arguments.command:
        parser.exit(2, build().format_help())
    return arguments
