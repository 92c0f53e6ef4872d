"""Finds the drags that bear on a new message: of its speaker's mail, its thread and its copies."""

import functools
import math
from collections.abc import Sequence

from imapsort.learn.copies import Text
from imapsort.learn.kind import as_subscribed, kinds_of
from imapsort.learn.speaker.identity import Speaker, is_named_in, name_words, speaker_of
from imapsort.mail.message import Authenticity, Message
from imapsort.rules.decide import Assessment
from imapsort.rules.drags import Drag, Wish, has_junked_writer, wish_of
from imapsort.rules.labels import last_drag
from imapsort.rules.senders import KEPT_TO_BE_A_REGULAR, SenderHistory
from imapsort.store.dragged import Dragged


class Drags:
    def __init__(
        self, table: Dragged, mailings_folder: str | None, before: float = math.inf
    ) -> None:
        """Goes by what had happened before a time. The folder is given by its wire name."""
        self._table, self._mailings_folder, self._before = table, mailings_folder, before
        self._of_speaker = functools.cache(self._read_drags)

    def wish_of(self, speaker: str) -> Wish:
        return wish_of(self._of_speaker(speaker), self._mailings_folder)

    def added_to(self, found: Assessment, message: Message, history: SenderHistory) -> Assessment:
        """The assessment, with what the user's drags say of the message and its speaker."""
        speaker, opinion, kinds = speaker_of(message), found.opinion, found.opinion.kinds
        wish = self.wish_of(speaker.key)
        if wish is not Wish.NONE and not speaker.is_carried:
            opinion = opinion._replace(kinds=as_subscribed(kinds, message))

        is_stranger = not (history.kept or history.own or speaker.is_whole_service)
        follows = kinds.is_personal and (
            (is_stranger and self._is_by_junked_writer(message, speaker))
            or (history.kept < KEPT_TO_BE_A_REGULAR and self._is_in_junked_thread(message))
        )

        # Comparing is slow, so it is done only where it may change the decision: for mail that
        # leans to spam but may not be junked on its score, and for a junked sender's mail, whose
        # wording may not have been learned.
        is_open = opinion.score > 0 and not (found.scores_as_spam and opinion.built_in >= 0)
        may_copy = is_open or message.sender in self._junked_senders
        may_be_template = not (is_stranger and kinds.is_personal) or speaker.is_carried
        copies = may_copy and self._copies_junked(message, may_be_template=may_be_template)
        # What some users of a service have sent says nothing for the others.
        kept = 0 if speaker.is_whole_service else history.kept
        return found._replace(
            opinion=opinion, kept=kept, wish=wish, follows_junked=follows, copies_junked=copies
        )

    def _is_by_junked_writer(self, message: Message, speaker: Speaker) -> bool:
        name, drags = message.display_name, self._of_speaker(speaker.key)
        is_authentic = message.authenticity is Authenticity.AUTHENTIC
        if not has_junked_writer(drags, name, is_authentic=is_authentic):
            return False
        # A contact form passes everyone's letters on, under one name that is no person's.
        is_person = not speaker.site or is_named_in(message.sender, name_words(name))
        return is_person or message.subject.lower().startswith("re:")

    def _is_in_junked_thread(self, message: Message) -> bool:
        """Whoever answers spam on a list is no part of it."""
        return not message.list_id and any(each in self._junked_ids for each in message.references)

    def _copies_junked(self, message: Message, *, may_be_template: bool) -> bool:
        if not self._junked:
            return False
        text = Text(message)
        return any(text.copies(it, may_be_template=may_be_template) for it in self._junked_texts)

    @functools.cached_property
    def _junked_senders(self) -> set[str]:
        return self._table.junked_senders(self._before)

    def _read_drags(self, speaker: str) -> Sequence[Drag]:
        drags = []
        for record, message in self._table.of_speaker(speaker, self._before) if speaker else ():
            if record.authenticity is not Authenticity.FORGED and (drag := last_drag(record.facts)):
                (origin, step), kinds = drag, kinds_of(message)
                drags.append(
                    Drag(
                        kinds=as_subscribed(kinds, message),
                        writer=message.display_name if kinds.is_personal else None,
                        is_authentic=record.authenticity is Authenticity.AUTHENTIC,
                        origin=origin,
                        to=step.place,
                        folder=step.folder,
                    )
                )
        return drags

    @functools.cached_property
    def _junked(self) -> list[Message]:
        return self._table.latest_junked(self._before)

    @functools.cached_property
    def _junked_ids(self) -> set[str]:
        return {each.message_id for each in self._junked}

    @functools.cached_property
    def _junked_texts(self) -> list[Text]:
        return list(map(Text, self._junked))
