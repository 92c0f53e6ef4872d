"""What the state file holds on an account as a whole."""

from imapsort.config.settings import Account
from imapsort.engine.standing import Standings
from imapsort.engine.upkeep import models_locked
from imapsort.mail.message import Authenticity
from imapsort.rules.facts import Record
from imapsort.rules.senders import Standing
from imapsort.store.state import open_for_reading


def protected_senders(account: Account) -> list[str]:
    """Those whom the user has written to, has in their address book or has rescued."""
    with open_for_reading(account) as state:
        standings = Standings(state.senders, account)
        protected = {
            sender
            for sender, speaker in state.senders.endorsed()
            if standings.of(Record(b"", 0, sender, Authenticity.UNKNOWN, speaker=speaker))
            in (Standing.CORRESPONDENT, Standing.RESCUED)
        }
        return sorted(protected)


def erase(account: Account) -> None:
    """Its group's models go too, since they have learned its mail."""
    with (
        open_for_reading(account) as state,
        state.locked(),
        models_locked(state),
        state.transaction(),
    ):
        state.models.drop_whole_group()
        state.row.erase()
