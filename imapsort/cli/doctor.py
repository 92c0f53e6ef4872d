"""`doctor`."""

from argparse import Namespace
from dataclasses import asdict

from imapsort.actions.doctor import Diagnosis, Grade, check_up
from imapsort.cli import accounts, output
from imapsort.rules.folders import Layout, Role

_STYLES = {Grade.OK: "green", Grade.NOTE: "yellow", Grade.FAILED: "red"}
_MEANINGS = {
    Role.INBOX: "Sorted",
    Role.JUNK: "Spam",
    Role.KEPT: "Good mail",
    Role.UNSURE: "Unsure",
    Role.SENT: "Sent",
    Role.TRASH: "Trash",
    Role.IGNORED: "Ignored",
}
_NAMES_SHOWN = 12


def doctor(arguments: Namespace) -> int:
    outcomes = accounts.serve(accounts.chosen(arguments), lambda account, _: check_up(account))
    if arguments.json:
        outcomes.say_json(lambda result: _as_json(*result))
    else:
        for account, (checks, layout) in outcomes.results:
            output.say(f"{account.name} ({account.mailbox})", "bold")
            for check in checks:
                line = f"  {check.result:<7}{check.name}: {check.detail}"
                output.say(line, _STYLES[check.result], hanging=9)
            if layout:
                say_roles(layout, everything=arguments.verbose)
    checks = [check for _, (checks, _) in outcomes.results for check in checks]
    return outcomes.exit_code or int(any(check.result is Grade.FAILED for check in checks))


def say_roles(layout: Layout, *, everything: bool = False) -> None:
    for role, meaning in _MEANINGS.items():
        names = sorted(folder.name for folder in layout.having(role))
        shown = names if everything else names[:_NAMES_SHOWN]
        more = f" and {len(names) - len(shown)} more" if names != shown else ""
        if names:
            output.say(f"    {meaning:<11}{', '.join(shown)}{more}", hanging=15)


def _as_json(checks: list[Diagnosis], layout: Layout | None) -> dict[str, object]:
    roles = {folder.name: role for folder, role in layout.roles.items()} if layout else None
    return {"checks": [asdict(check) for check in checks], "folders": roles}
