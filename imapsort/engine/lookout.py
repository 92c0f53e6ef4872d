"""Finding the known people whom a message may pose as."""

import functools
from collections.abc import Callable

from imapsort.learn.classifiers import Label
from imapsort.learn.speaker import impostors
from imapsort.learn.speaker.identity import is_named_in, name_words, own_site
from imapsort.learn.speaker.impostors import Impostor, Person
from imapsort.mail.authentication import UNKNOWN_RELAY
from imapsort.mail.decoding import addresses
from imapsort.mail.message import Authenticity, Message
from imapsort.rules.facts import Record
from imapsort.rules.labels import label_of
from imapsort.rules.senders import SenderHistory
from imapsort.store.senders import Senders


class Lookout:
    def __init__(
        self, table: Senders, history: Callable[[str], SenderHistory], before: float
    ) -> None:
        """`history` takes an address in any spelling."""
        self._table, self._history, self._before = table, history, before
        self._namesakes = functools.cache(self._known_by_name)

    def impostor(self, record: Record, message: Message, *, is_protected: bool) -> Impostor | None:
        history = self._history(message.sender)
        if (labelled := label_of(record.facts)) and labelled.label is Label.HAM:
            history = history.without(record.authenticity)  # it must not vouch for itself
        if history.own:
            return None
        if history.is_endorsed or history.always_kept or is_protected:
            return self._by_address(message, history) if history.is_known else None
        found = self._by_name(message) or self._by_site(message)
        site = own_site(message.sender)
        return None if found and site and self._table.wrote_to_site(site, self._before) else found

    def _by_address(self, message: Message, history: SenderHistory) -> Impostor | None:
        """Whether mail from a known address is forged. Some people's always fails its checks."""
        person = Person(message.display_name, message.sender)
        is_post, is_forged = impostors.is_post(message), message.authenticity is Authenticity.FORGED
        if history.kept and not history.usually_authentic:
            return None
        if UNKNOWN_RELAY in message.traits or (is_forged and is_post):
            return person.posed_as("it fails its checks, behind a list or forwarder that is new")
        if is_forged:
            found = person.posed_as("it is forged", is_sure=history.usually_authentic)
            return found._replace(may_be_namesake=False)
        is_odd = history.kept and message.authenticity is Authenticity.UNKNOWN and not is_post
        reply = impostors.diverted_to(message) if is_odd else ""
        if reply and not self._history(reply).is_known:
            return person.posed_as(f"it is not authenticated, and replies go to {reply}")
        return None

    def _by_name(self, message: Message) -> Impostor | None:
        name = message.display_name
        given = addresses(name) if "@" in name else []
        words = name.split()  # a firm's name may follow the person's
        names = [name, " ".join(words[:2])] if len(words) > 3 else [name]
        people = [
            *(
                it
                for each in names
                for it in self._namesakes(impostors.name_cue(Person(each, message.sender)))
            ),
            *(Person(each, each) for each in given if self._history(each).is_known),
        ]
        if not people:
            return None
        is_answer = self._table.wrote_any(message.references, self._before)
        found = [impostors.by_name(message, each, is_answer=is_answer) for each in people]
        for person, impostor in zip(people, found, strict=True):
            if impostor and impostor.is_sure:
                # A single unanswered letter may be what has the misspelling.
                is_confirmed = self._history(person.address).is_confirmed
                return (
                    impostor if is_confirmed else person.posed_as("their domain differs a little")
                )
        if not (found[0] and all(found)):
            return None
        # Much plain spam has the user's own name, or an address for a name.
        is_stock_trick = bool(given) or self._history(people[0].address).own
        return found[0]._replace(may_be_namesake=not is_stock_trick)

    def _by_site(self, message: Message) -> Impostor | None:
        cues = impostors.cues_of_similar_sites(message.sender)
        for _, address in self._table.filed_under(cues, impostors.SITES_COMPARED) if cues else ():
            found = impostors.by_site(message, Person("", address))
            if found and self._history(address).is_known:
                return found
        return None

    def _known_by_name(self, cue: str) -> list[Person]:
        """The known people with this name. One known by kept mail alone must be no firm."""
        people = []
        for person in map(Person._make, self._table.filed_under([cue]) if cue else ()):
            history = self._history(person.address)
            is_person = " " in cue and is_named_in(person.address, name_words(person.name))
            if history.own or history.is_endorsed or (history.is_known and is_person):
                people.append(person)
        return people
