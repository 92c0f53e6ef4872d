"""`backup`."""

from argparse import Namespace
from pathlib import Path

from imapsort.cli import accounts, output
from imapsort.errors import UsageError
from imapsort.store.backup import back_up


def backup(arguments: Namespace) -> int:
    if arguments.account:
        raise UsageError("A backup holds every account; leave out --account.")
    chosen, target = accounts.chosen(arguments), Path(arguments.file).absolute()
    state_file = chosen[0].database
    back_up(state_file, target, replace=arguments.force)
    if arguments.json:
        output.say_json(
            [{"account": each.name, "error": None, "file": str(target)} for each in chosen]
        )
    else:
        output.say(f"Copied the state file to {target} ({target.stat().st_size / 1e6:.1f} MB).")
        output.say("It holds excerpts of mail, and neither the config nor any password.", "dim")
        output.say(
            f"To restore it, stop imapsort, delete any {state_file.name}-wal and -shm, and copy "
            f"it to {state_file}.",
            "dim",
        )
    return 0
