"""How speakers stand with the user. Each is looked up once, however much mail they have sent."""

import functools
import math
from typing import TYPE_CHECKING

from imapsort.config.settings import Account
from imapsort.learn.classifiers import NO_TIES, Ties
from imapsort.mail.address import canonical
from imapsort.mail.message import Message
from imapsort.rules import senders
from imapsort.rules.facts import Record
from imapsort.rules.senders import SenderHistory, Standing
from imapsort.store.senders import Senders

if TYPE_CHECKING:
    from imapsort.engine.lookout import Lookout
    from imapsort.learn.speaker.impostors import Impostor


class Standings:
    def __init__(self, table: Senders, account: Account, before: float = math.inf) -> None:
        """Goes by what had happened before a time."""
        self._table, self._account, self._before = table, account, before
        self._histories = {("", ""): SenderHistory()}

    def history(self, speaker: str) -> SenderHistory:
        """Takes a speaker's key, whose forms are listed in learn/speaker/identity."""
        return self._history(speaker, speaker.partition(" ")[0])

    def of(self, record: Record) -> Standing:
        # Writing to a shared address, or rescuing its mail, vouches for none of its other users.
        speaker = record.speaker
        address = speaker if ">" in speaker else canonical(record.sender)
        history = SenderHistory() if speaker.endswith(">") else self._history(speaker, address)
        return senders.standing(record.sender, record.authenticity, self._account.lists, history)

    def impostor(self, record: Record, message: Message) -> "Impostor | None":
        """Whom the message poses as, if anyone."""
        standing = self.of(record)
        if not message.sender or standing is Standing.ALLOWED:
            return None
        return self._lookout.impostor(record, message, is_protected=standing.protected)

    def ties(self, message: Message) -> Ties:
        from imapsort.learn.speaker.identity import own_site  # most passes read no mail

        if not self._has_written:
            return NO_TIES
        is_answer = self._table.wrote_any(message.references, self._before)
        site = own_site(message.sender)
        return Ties(
            replies_to_user=is_answer,
            wrote_to_domain=bool(site) and self._table.wrote_to_site(site, self._before),
            bounces_unsent_mail=not is_answer and self._bounces_mail_to_strangers(message),
        )

    def _bounces_mail_to_strangers(self, message: Message) -> bool:
        """Whether it is a bounce that names nobody whom the user has written to.

        Its Message-ID alone cannot show that a letter was never sent, as some providers change it.
        """
        from imapsort.mail.decoding import addresses

        is_bounce = "part message/delivery-status" in message.traits or (
            message.sender.startswith(("mailer-daemon@", "postmaster@"))
        )
        if not (is_bounce and message.references and self._keeps_sent_mail):
            return False
        named = addresses(",".join(word for word in message.text.split() if "@" in word))
        histories = (self.history(canonical(each.rstrip(".:"))) for each in named[:10])
        return not any(each.written_at is not None and not each.own for each in histories)

    def _history(self, speaker: str, address: str) -> SenderHistory:
        if (speaker, address) not in self._histories:
            login = canonical(self._account.username.lower())
            found = self._table.history(speaker, address, login, self._before)
            self._histories[speaker, address] = found
        return self._histories[speaker, address]

    @functools.cached_property
    def _has_written(self) -> bool:
        return self._table.has_written()

    @functools.cached_property
    def _keeps_sent_mail(self) -> bool:
        return self._table.keeps_sent_mail(self._before)

    @functools.cached_property
    def _lookout(self) -> "Lookout":
        from imapsort.engine.lookout import Lookout  # most passes read no mail

        return Lookout(self._table, lambda address: self.history(canonical(address)), self._before)
