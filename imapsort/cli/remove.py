"""`remove`: taking an account out of everything on this machine."""

from argparse import Namespace
from collections.abc import Sequence

from imapsort.actions.accounts import erase
from imapsort.cli import config_file, output, prompts
from imapsort.config import reader, writer
from imapsort.config import settings as config
from imapsort.config.settings import Account, OAuth
from imapsort.credentials import sources as credentials
from imapsort.credentials.vault import SERVICE, Vault
from imapsort.errors import UsageError


def remove(arguments: Namespace) -> int:
    path = config.locate(arguments.config)
    loaded = reader.load(path)
    (account,) = loaded.select(arguments.name)
    others = [each for each in loaded.accounts if each is not account]
    if not arguments.yes and not _is_confirmed(account):
        output.warn("Nothing was removed.")
        return 1

    def edit(data: bytes) -> bytes:
        edited = writer.without_account(data, path, account.name)
        erase(account)  # if that fails, the account stays in the config
        return edited

    config_file.change(path, edit)
    _erase_secrets(account, others)
    if arguments.json:
        output.say_json([{"account": account.name, "error": None, "removed": True}])
        return 0
    output.say(f"Removed '{account.name}'. Its mail and folders on the server are as they were.")
    if not others:
        output.say("No account is left. Stop any service or cron job, or run `imapsort setup`.")
    return 0


def _is_confirmed(account: Account) -> bool:
    if not prompts.can_ask():
        raise UsageError(f"There is no terminal to ask on; pass --yes to remove '{account.name}'.")
    output.say(
        f"This takes '{account.name}' ({account.mailbox}) out of the config, and erases its stored "
        "secret and all that was learned from it. No mail is touched."
    )
    return prompts.agrees("Remove it?", default=False)


def _erase_secrets(account: Account, others: Sequence[Account]) -> None:
    if any(other.mailbox == account.mailbox for other in others):
        return  # on another port, and so with the same stored secret
    is_in_keyring = credentials.is_in_keyring(account)
    # It may have gone from a password to OAuth, or back.
    answered = [Vault(account._replace(oauth=oauth)).erase() for oauth in (None, OAuth())]
    if is_in_keyring and not all(answered):
        output.warn(
            f"The system keyring is out of reach; delete {SERVICE}'s entry for {account.mailbox} "
            "there yourself.",
            "yellow",
        )
