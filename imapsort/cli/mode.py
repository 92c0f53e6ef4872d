"""`mode`."""

from argparse import Namespace

from imapsort.cli import accounts, config_file, output
from imapsort.config import settings as config
from imapsort.config import writer
from imapsort.config.settings import Account

_MEANINGS = {
    "live": "it moves new mail",
    "shadow": "it moves nothing, and logs what it would move",
}


def mode(arguments: Namespace) -> int:
    path, before = config.locate(arguments.config), accounts.chosen(arguments)
    if arguments.mode:
        config_file.change(
            path, lambda data: writer.with_mode(data, path, arguments.mode, arguments.account)
        )
    after = accounts.chosen(arguments)
    if arguments.json:
        output.say_json(
            [{"account": each.name, "error": None, "mode": _mode_of(each)} for each in after]
        )
        return 0
    was = {account.name: _mode_of(account) for account in before}
    for account in after:
        now = _mode_of(account)
        verb = "is now" if was.get(account.name) != now else "was already"
        where = "live" if now == "live" else "in shadow mode"
        output.say(f"{account.name} {verb if arguments.mode else 'is'} {where}: {_MEANINGS[now]}.")
    if arguments.mode == "live" and "shadow" in was.values():
        output.say("Spam that came meanwhile is still in INBOX; `imapsort sweep` lists it.")
    return 0


def _mode_of(account: Account) -> str:
    return "shadow" if account.shadow else "live"
