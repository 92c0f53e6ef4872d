"""Finds the drags that bear on a new message: of its speaker's mail, its thread and its copies."""

import functools
import math
from collections.abc import Sequence

from imapsort.learn.classifiers import Kinds
from imapsort.learn.copies import Text
from imapsort.learn.kind import kinds_of
from imapsort.learn.speaker.identity import Speaker, speaker_of
from imapsort.mail.message import Authenticity, Message
from imapsort.rules.decide import Assessment
from imapsort.rules.drags import Drag, Wish, as_subscribed, follows_junked, wish_of
from imapsort.rules.labels import last_drag
from imapsort.rules.senders import KEPT_TO_BE_A_REGULAR
from imapsort.store.dragged import Dragged


class Drags:
    def __init__(
        self, table: Dragged, mailings_folder: str | None, before: float = math.inf
    ) -> None:
        """Goes by what had happened before a time. The folder is given by its wire name."""
        self._table, self._mailings_folder, self._before = table, mailings_folder, before
        self._of_speaker = functools.cache(self._read_drags)

    def wish_of(self, speaker: str, *, is_authentic: bool = False) -> Wish:
        return wish_of(self._of_speaker(speaker, is_authentic), self._mailings_folder)

    def added_to(self, found: Assessment, message: Message) -> Assessment:
        """The assessment, with what the user's drags say of the message."""
        speaker, opinion = speaker_of(message), found.opinion
        is_stranger, kinds = found.kept < KEPT_TO_BE_A_REGULAR, opinion.kinds
        wish = self.wish_of(
            speaker.key, is_authentic=message.authenticity is Authenticity.AUTHENTIC
        )
        if wish is not Wish.NONE:
            opinion = opinion._replace(kinds=as_subscribed(kinds, message))
        # Comparing is slow. A copy scores high if its original was learned, or else has its sender.
        is_open = opinion.score > 0 and not (found.scores_as_spam and opinion.built_in >= 0)
        may_copy = is_open or message.sender in self._junked_senders
        return found._replace(
            opinion=opinion,
            wish=wish,
            follows_junked=is_stranger and self._follows_junked(message, speaker, kinds),
            copies_junked=may_copy and self._copies_junked(message, speaker, kinds),
        )

    def _follows_junked(self, message: Message, speaker: Speaker, kinds: Kinds) -> bool:
        """Whether it is more from a speaker, or in a thread, that the user has junked."""
        if speaker.is_whole_service:
            return False
        drags = self._of_speaker(speaker.key, message.authenticity is Authenticity.AUTHENTIC)
        if follows_junked(kinds, drags, is_carried=speaker.is_carried):
            return True
        thread = message.references if kinds.is_personal and not message.list_id else ()
        return bool(thread) and not self._junked_ids.isdisjoint(thread)

    def _copies_junked(self, message: Message, speaker: Speaker, kinds: Kinds) -> bool:
        if not self._junked:
            return False
        text, is_letter = Text(message), kinds.is_personal and not speaker.is_carried
        copied = [each for each in self._junked_texts if text.copies(each, is_letter=is_letter)]
        kept = list(
            map(Text, self._table.kept_from(message.sender, self._before) if copied else ())
        )
        return any(text.copies(each, is_letter=is_letter, kept=kept) for each in copied)

    @functools.cached_property
    def _junked_senders(self) -> set[str]:
        return self._table.junked_senders(self._before)

    def _read_drags(self, speaker: str, is_authentic: bool) -> Sequence[Drag]:
        drags = []
        for record, message in self._table.of_speaker(speaker, self._before) if speaker else ():
            # Anyone can write a speaker's address, so unproven mail says nothing of proven mail.
            is_proof = record.authenticity is Authenticity.AUTHENTIC or (
                record.authenticity is Authenticity.UNKNOWN and not is_authentic
            )
            if is_proof and (drag := last_drag(record.facts)):
                origin, step = drag
                is_mailing = as_subscribed(kinds := kinds_of(message), message).may_be_mailing
                drags.append(Drag(kinds, is_mailing, origin, step.place, step.folder))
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
