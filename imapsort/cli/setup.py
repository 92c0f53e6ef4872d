"""`setup`: from an address to a working, trained account."""

import shlex
from argparse import Namespace
from collections.abc import Collection, Sequence
from pathlib import Path

from imapsort.cli import config_file, login, output, prompts, service, setup_server
from imapsort.cli.first_pass import learn_and_show
from imapsort.config import reader, writer
from imapsort.config import settings as config
from imapsort.config.settings import Account
from imapsort.errors import ImapsortError, UsageError
from imapsort.rules.folders import Choices, Folder
from imapsort.rules.roles import assign_roles

_UNSURE, _MAILINGS = "Unsure", "Mailings"


def setup(arguments: Namespace) -> int:
    path = config.locate(arguments.config)
    config_file.check_writable(path)
    before = config_file.current(path)
    taken = {account.name for account in reader.accounts_in(before, path)}
    address = arguments.address or arguments.username or prompts.ask("Your mail address", "ADDRESS")
    settings = {
        "name": arguments.name or _free_name(arguments.username or address, taken),
        **setup_server.gather(address.strip(), arguments),
        **_features(arguments),
    }
    account = _draft(before, path, settings)[1]

    tested = login.obtain_and_test(account, arguments)
    if junk := _choose_junk(tested.folders, account.folders):
        settings["junk"] = junk
    if prompts.can_ask():
        settings |= _offer_features(account, settings, tested.folders)
    account = _draft(before, path, settings)[1]
    login.store(account, tested, arguments)
    # Read again, since the questions may have taken a while.
    config_file.change(path, lambda now: _draft(now, path, settings)[0])
    output.say(f"Added the account '{account.name}' to {path}")

    output.say()
    learn_and_show(account)
    output.say()
    if _wants_service(arguments):
        kind = service.usual_kind()
        service.install(kind, path)
        service.warn_of_secrets(kind, [account])
    else:
        _say_how_to_run(path if arguments.config else None, is_first=not taken)
    _say_how_to_live_with_it(account, settings)
    return 0


def _features(arguments: Namespace) -> dict[str, object]:
    """Those that flags have settled."""
    given = {
        "unsure": arguments.unsure,
        "mailings": arguments.mailings,
        "rescue": arguments.rescue,
        "digest": arguments.digest,
        "digest_at": arguments.digest_at,
        "digest_to": arguments.digest_to,
        "mode": {True: "shadow", False: "live"}.get(arguments.shadow),
        "share": arguments.share,
        "contacts": setup_server.absolute(arguments.contacts),
    }
    return {key: value for key, value in given.items() if value not in (None, "")}


def _offer_features(
    account: Account, settled: Collection[str], folders: Sequence[Folder]
) -> dict[str, object]:
    """What a flag or the config's top level has settled is not asked."""
    chosen: dict[str, object] = {}
    if "unsure" not in settled and not account.folders.unsure:
        output.say()
        output.say(
            "Close calls can go to a folder of their own, so that Junk holds only sure spam."
        )
        if prompts.agrees(f"Set them aside in '{_UNSURE}'? Recommended.", default=True):
            chosen["unsure"] = _own_folder(_UNSURE, "--unsure", folders)
    if "rescue" not in settled and not account.rescue:
        output.say()
        output.say(
            "When your provider junks good mail from someone you know, it can come back to INBOX."
        )
        if unsure := chosen.get("unsure") or account.folders.unsure:
            output.say(f"A stranger's letter that looks real would go from Junk to '{unsure}'.")
        if prompts.agrees("Rescue such mail?", default=False):
            chosen["rescue"] = True
    if "mailings" not in settled and not account.folders.mailings:
        output.say()
        output.say(
            "Newsletters and offers can go to a folder of their own. Drag one back to INBOX, and "
            "that sender's will stay there."
        )
        if prompts.agrees(f"Move new mailings to '{_MAILINGS}'?", default=False):
            chosen["mailings"] = _own_folder(_MAILINGS, "--mailings", folders)
    if "digest" not in settled and not account.digest_every:
        output.say()
        output.say("A digest in INBOX tells you what was moved, the likeliest mistakes first.")
        often = prompts.choose("Get a digest? Recommended.", ("daily", "weekly", "no"), "daily")
        chosen |= {} if often == "no" else {"digest": often}
    if "mode" not in settled and not account.shadow:
        output.say()
        output.say("In shadow mode it moves nothing, and only tells you what it would have moved.")
        chosen |= {"mode": "shadow"} if prompts.agrees("Start in shadow?", default=False) else {}
    return chosen


def _own_folder(name: str, flag: str, folders: Sequence[Folder]) -> str:
    if any(each.name.lower().endswith(name.lower()) for each in folders):
        return prompts.ask("You have a folder of that name. Use it, or type another", flag, name)
    return name


def _free_name(address: str, taken: Collection[str]) -> str:
    """From the address's domain: `gmail`, then `gmail2`."""
    stem = address.partition("@")[2].partition(".")[0].lower() or "mail"
    return next(
        name
        for number in range(len(taken) + 1)
        if (name := f"{stem}{number + 1 if number else ''}") not in taken
    )


def _draft(before: bytes, path: Path, settings: dict[str, object]) -> tuple[bytes, Account]:
    """The config as it would be with the account added. Raises UsageError if it would be wrong."""
    try:
        text = writer.with_account(before, path, settings)
        return text, reader.parse(text, path).accounts[-1]
    except UsageError as error:
        raise UsageError(f"Cannot add the account, and nothing was changed: {error}") from None


def _choose_junk(folders: Sequence[Folder], choices: Choices) -> str | None:
    """Asks only if no Junk folder is found."""
    answer = None
    while True:
        try:
            assign_roles(folders, Choices(junk=answer) if answer else choices)
        except ImapsortError:
            names = ", ".join(sorted(folder.name for folder in folders))
            if not prompts.can_ask():
                raise ImapsortError(
                    f"No definite Junk folder was found; create one, or pass --junk with one of: "
                    f"{names}."
                ) from None
            output.say(f"No definite Junk folder was found. Your folders are: {names}.")
            answer = prompts.ask("Which should spam go to", "--junk")
        else:
            return answer


def _wants_service(arguments: Namespace) -> bool:
    if arguments.service is not None:
        return bool(arguments.service)
    question = f"Keep it running in the background, under {service.usual_kind()}?"
    return prompts.agrees(question, default=False)


def _say_how_to_run(path: Path | None, *, is_first: bool) -> None:
    if is_first:
        output.say("Nothing runs in the background yet. To keep it running:", "bold")
    else:
        output.say("A service that runs this config takes the account up. If none does:", "bold")
    option = f" --config {shlex.quote(str(path))}" if path else ""
    for command, what in {
        "watch": "sort mail as it arrives, until Ctrl-C",
        "service --install": "do that in the background, from now on",
        "sweep": "list the spam that is already in INBOX",
    }.items():
        output.say(f"  imapsort {command + option:<17}  # {what}")


def _say_how_to_live_with_it(account: Account, settled: Collection[str]) -> None:
    if account.shadow:
        output.say("It is in shadow mode, and moves nothing until you run `imapsort mode live`.")
    hints = {
        "unsure": (
            account.folders.unsure,
            f"`unsure: {_UNSURE}` sets close calls aside; recommended",
        ),
        "digest": (account.digest_every, "`digest: daily` tells you what was moved; recommended"),
        "rescue": (account.rescue, "`rescue: true` takes good mail out of your provider's Junk"),
        "mailings": (
            account.folders.mailings,
            f"`mailings: {_MAILINGS}` takes newsletters out of INBOX",
        ),
    }
    lacking = [hint for key, (is_on, hint) in hints.items() if not is_on and key not in settled]
    if lacking and not prompts.can_ask():
        output.say("More that you can set for this account in the config:")
        for hint in lacking:
            output.say(f"  {hint}")
    output.say("To teach it, drag mail into or out of Junk in any mail client.")
