"""A person with a mail client, and the mail that reaches them."""

import email.policy
import random
from collections.abc import Sequence
from dataclasses import dataclass

from imapsort.demo.samples import Template, compose
from imapsort.imap.session import Session
from imapsort.mail.reader import read

UNSURE, NEWSLETTERS = "Unsure", "Newsletters"


@dataclass(frozen=True)
class SampleMail:
    sender: str
    subject: str
    message_id: str


class User:
    def __init__(self, session: Session) -> None:
        self._client = session.channel.client
        self._chance = random.Random(1)
        for folder in ("Junk", NEWSLETTERS):
            self._client.create_folder(folder)

    def receive(
        self, kind: Template, folder: str = "INBOX", flags: Sequence[str] = ()
    ) -> SampleMail:
        raw = compose(kind, self._chance)
        self._client.append(folder, raw, flags)
        message = read(raw).message
        return SampleMail(message.sender, message.subject, dict(message.headers)["message-id"])

    def folder_of(self, mail: SampleMail) -> str:
        folders = ("INBOX", "Junk", UNSURE, NEWSLETTERS)
        return next(folder for folder in folders if self._find(mail, folder))

    def read_digest(self) -> tuple[str, str]:
        """The subject and text of the newest message in INBOX."""
        self._client.select_folder("INBOX")
        uid = max(self._client.search())
        raw = self._client.fetch([uid], ["BODY[]"])[uid][b"BODY[]"]
        message = email.message_from_bytes(raw, policy=email.policy.default)
        return message["subject"], next(message.iter_parts()).get_content()

    def drag(self, mail: SampleMail, to: str) -> None:
        if (folder := self.folder_of(mail)) != to:
            self._client.move(self._find(mail, folder), to)

    def _find(self, mail: SampleMail, folder: str) -> list[int]:
        self._client.select_folder(folder)
        return list(self._client.search(["HEADER", "Message-ID", mail.message_id]))
