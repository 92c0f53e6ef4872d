"""The options of each command."""

import argparse
import re

from imapsort.learn import classifiers

Parser = argparse.ArgumentParser

_FILES = {"bash": "_shtab_compgen_files", "zsh": "_files", "tcsh": "f"}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def span(text: str) -> int:
    """Seconds, from `30m` or `2 days`."""
    units = "s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?"
    if match := re.fullmatch(rf"([0-9]{{1,6}}) ?({units})", text.lower()):
        return int(match[1]) * _SECONDS[match[2][0]]
    raise argparse.ArgumentTypeError(f"{text!r} is no time span; write one like 30m, 2h, 3d or 1w")


def whole_number(text: str) -> int:
    if re.fullmatch(r"[0-9]{1,18}", text):
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")


def _flag(parser: Parser, name: str, what: str) -> None:
    parser.add_argument(name, action="store_true", help=what)


def _path(parser: Parser, name: str, metavar: str, what: str, *, several: bool = False) -> None:
    if several:
        action = parser.add_argument(name, metavar=metavar, help=what, action="extend", nargs="+")
    else:
        action = parser.add_argument(name, metavar=metavar, help=what)
    vars(action)["complete"] = _FILES


def secret(parser: Parser) -> None:
    _flag(parser, "--password-stdin", "read the password from standard input")
    parser.add_argument(
        "--store",
        choices=["keyring", "file"],
        default="keyring",
        help="where the secret goes; cron can seldom reach the keyring (default: the keyring if "
        "it works, else a private file)",
    )
    _flag(parser, "--browser", "OAuth: sign in through a browser on this machine, not with a code")


def setup(parser: Parser) -> None:
    parser.add_argument("address", nargs="?", metavar="ADDRESS", help="your mail address")
    for name, what in {
        "--name": "what to call the account (default: from the address)",
        "--provider": "a preset, for your own domain: gmail, microsoft365, icloud, fastmail, "
        "proton and others",
        "--host": "the IMAP server (default: found from the address)",
        "--port": "its port (default: 993, or 143 with starttls)",
        "--security": "tls or starttls (default: tls)",
        "--username": "the login (default: the address)",
        "--junk": "the folder that spam goes to (default: discovered)",
        "--password-env": "store nothing; read the password from this variable",
        "--password-command": "store nothing; run this command for the password",
        "--client-id": "OAuth: the ID of your own client",
        "--client-secret": "OAuth: its secret, which Google requires",
        "--tenant": "OAuth: your Microsoft tenant, for a single-tenant application",
        "--token-command": "OAuth: run this command for an access token",
    }.items():
        parser.add_argument(name, help=what, metavar=name.rpartition("-")[2].upper())
    _path(parser, "--password-file", "FILE", "store nothing; read the password from this file")
    _path(parser, "--ca-file", "FILE", "a private CA, or a self-signed certificate")
    secret(parser)
    parser.add_argument("--unsure", metavar="FOLDER", help="set close calls aside; recommended")
    parser.add_argument(
        "--digest", choices=["daily", "weekly", "off"], help="a summary in INBOX; recommended"
    )
    parser.add_argument("--digest-at", metavar="HH:MM", help="the local time from which it is due")
    parser.add_argument("--digest-to", metavar="NAME", help="another account, which gets it")
    parser.add_argument("--mailings", metavar="FOLDER", help="move newsletters and offers there")
    parser.add_argument("--share", metavar="NAME", help="learn with the accounts of this group")
    _path(
        parser, "--contacts", "PATH", "a vCard or CSV file, or a folder, whose people are protected"
    )
    for name, what in {
        "--rescue": "take good mail out of your provider's Junk",
        "--shadow": "move nothing, and only log what would be moved",
        "--service": "install the background service",
    }.items():
        parser.add_argument(name, action=argparse.BooleanOptionalAction, help=what)


def senders(parser: Parser) -> None:
    parser.add_argument("senders", nargs="*", metavar="SENDER", help="an address or a domain")
    _flag(parser, "--remove", "take them off the list")


def remove(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", help="the account")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")


def mode(parser: Parser) -> None:
    parser.add_argument(
        "mode", nargs="?", choices=["live", "shadow"], help="the mode to change the config to"
    )


def backup(parser: Parser) -> None:
    _path(parser, "file", "FILE", "where the copy goes")
    _flag(parser, "--force", "replace an earlier backup of that name")


def run(parser: Parser) -> None:
    _flag(parser, "--dry-run", "say what would happen; change neither the server nor the state")


def retrain(parser: Parser) -> None:
    _flag(parser, "--rescan", "read the folders again first")


def sweep(parser: Parser) -> None:
    _flag(parser, "--apply", "move what is listed")
    parser.add_argument(
        "--since", type=span, default="14d", metavar="SPAN", help="how far back (default: 14d)"
    )
    _flag(parser, "--all", "any age; your provider may purge old mail from Junk at once")


def mailings(parser: Parser) -> None:
    parser.add_argument(
        "--since", type=span, default="30d", metavar="SPAN", help="how far back (default: 30d)"
    )


def log(parser: Parser) -> None:
    parser.add_argument("--since", type=span, metavar="SPAN", help="such as 2h, 3d or 1w")
    parser.add_argument(
        "-n",
        "--limit",
        type=whole_number,
        metavar="N",
        help="the last N rows, or 0 for all (default: 30; all with --since, --all or --json)",
    )
    _flag(parser, "--moved", "only what was moved to Junk")
    parser.add_argument(
        "--search",
        metavar="TEXT",
        help="only rows with it in sender or subject, and such mail that has stayed in INBOX "
        "(from the last 30 days, or --since)",
    )
    _flag(parser, "--all", "every row, routine learning included")


def explain(parser: Parser) -> None:
    _path(parser, "message", "ID|FILE|-", "an ID from `imapsort log`, a file, or standard input")


def undo(parser: Parser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="from `imapsort log`, or a time span")
    parser.add_argument("--since", type=span, metavar="SPAN", help="every move in the last 2h, say")
    _flag(parser, "--no-learn", "only bring the mail back; teach nothing and protect nobody")
    _flag(parser, "--yes", "do not ask before undoing a span")


def ids(parser: Parser) -> None:
    parser.add_argument(
        "ids", nargs="+", type=whole_number, metavar="ID", help="from `imapsort log`"
    )


def junk(parser: Parser) -> None:
    ids(parser)
    _flag(parser, "--dry-run", "say what would be moved; change neither the server nor the state")


def train(parser: Parser) -> None:
    _path(parser, "--spam", "PATH", "mail that is spam", several=True)
    _path(parser, "--ham", "PATH", "mail that is good", several=True)


def evaluate(parser: Parser) -> None:
    what = "a line for each message, in order: spam or ham, then a path"
    vars(parser.add_argument("index", nargs="?", metavar="INDEX", help=what))["complete"] = _FILES
    _path(parser, "--folders", "INDEX", "measure filing instead; a line is a folder, a tab, a path")
    parser.add_argument(
        "--classifier", choices=classifiers.NAMES, default="default", help="the one to measure"
    )
    classic = parser.add_argument_group("for the classic classifiers")
    classic.add_argument(
        "--smoothing", type=float, metavar="N", help="added to each count (default: 1)"
    )
    classic.add_argument(
        "--stop-words",
        metavar="FILE|WORDS",
        help="words to leave out: a file, or a list such as the,and",
    )
    classic.add_argument("--tokenizer", metavar="KIND", help="words (default), or chars:N")
    _path(parser, "--scores", "FILE", "write a line for each message: its score, or its folder")


def service(parser: Parser) -> None:
    kinds = ["systemd", "launchd", "cron"]
    parser.add_argument("kind", nargs="?", choices=kinds, help="default: what this system uses")
    _flag(parser, "--install", "install and start it, in place of printing it")


def completion(parser: Parser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "tcsh"], help="your shell")


def shared(parser: Parser) -> None:
    _path(parser, "--config", "FILE", "default: $IMAPSORT_CONFIG, else your config folder")
    parser.add_argument("--account", metavar="NAME", help="only this account")
    _flag(parser, "--json", "report as JSON")
    parser.add_argument("-v", "--verbose", action="store_true", help="say more, terminal or not")
