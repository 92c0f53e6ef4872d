"""`digest`."""

import time
from argparse import Namespace
from dataclasses import asdict

from imapsort.cli import accounts, output
from imapsort.config.settings import Account
from imapsort.digest.content import Digest
from imapsort.digest.render import as_text
from imapsort.engine.digest import troubles_of
from imapsort.engine.gather import gather
from imapsort.engine.progress import Progress
from imapsort.rules.facts import DAY
from imapsort.store.state import open_for_reading


def digest(arguments: Namespace) -> int:
    def job(account: Account, _: Progress) -> Digest:
        now = time.time()
        with open_for_reading(account) as state:
            since = state.memos.digests.get().made_at or now - (account.digest_every or DAY)
            return gather(state, since, now, troubles_of(state, state.memos.passes.get().problems))

    outcomes = accounts.serve(accounts.chosen(arguments), job)
    if arguments.json:
        outcomes.say_json(asdict)
        return outcomes.exit_code
    for number, (_, found) in enumerate(outcomes.results):
        for line in [""] * bool(number) + as_text(found).splitlines():
            output.say(line, hanging=2 if line.startswith("* ") else None)
    return outcomes.exit_code
