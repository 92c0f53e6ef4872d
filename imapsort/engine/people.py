"""Noting whom the user knows, and by what names: from Sent, the address book and kept mail."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from imapsort.contacts import AddressBook
from imapsort.learn.speaker.identity import own_site
from imapsort.learn.speaker.impostors import Person, name_cue, site_cues
from imapsort.mail.address import canonical
from imapsort.mail.message import Authenticity, Message
from imapsort.rules.facts import Mark, Place
from imapsort.rules.folders import Role
from imapsort.rules.interpret import SentMessage
from imapsort.rules.survey import Sighting
from imapsort.store.senders import Cue
from imapsort.store.state import State

_NAMED = re.compile(r'\s*(?:"([^"]*)"|([^<>@"]*?))\s*<([^<>]+)>,?')
_PREFIXES = re.compile(r"^(?:\w{1,4}: *)+")


def note_letters(state: State, letters: Sequence[SentMessage]) -> None:
    """Notes the sender and recipients of each message in Sent, with their names.

    An answer to mail that was junked, set aside or warned of vouches for nobody.
    """
    unwanted = functools.cache(
        lambda: {it for each in _unwanted(state) for it in _answer_cues(each)}
    )
    user = state.account.username.lower()
    for download, time in letters:
        sender, recipients = download.sender, download.recipients
        if user in recipients and sender not in (user, *recipients):
            continue  # received mail, filed in Sent
        letter = Message.from_excerpt(download.excerpt)
        subject = letter.subject.lower()
        answers = {*letter.references[-1:]}
        if not answers and _PREFIXES.match(subject):
            answers = {f"{each} {_PREFIXES.sub('', subject)}" for each in recipients}
        if subject == "unsubscribe" or (answers and answers & unwanted()):
            recipients = ()
        elif download.message_id:
            state.senders.note_letter(download.message_id, time)
        found = _NAMED.findall(",".join(map(letter.header, ("from", "to", "cc"))))
        names = {address.lower(): (quoted or bare).strip(", '") for quoted, bare, address in found}
        people = [Person(names.get(each, ""), each) for each in {sender, *recipients} if each]
        for _, address in people:
            state.senders.note(address, own_site(address), time, as_sender=address == sender)
        state.senders.note_cues(cues_of(people))


def note_writers(state: State, sightings: Iterable[Sighting]) -> None:
    """The names on mail outside Junk. They count once their owner is known."""
    people = {
        Person(download.name, download.sender)
        for _, appearance, download in sightings
        if download
        and appearance.role in (Role.INBOX, Role.KEPT)
        and download.speaker == canonical(download.sender)
        and download.authenticity is not Authenticity.FORGED
        and not download.automatic
    }
    state.senders.note_cues(cues_of(people, with_sites=False), lasting=False)


def note_contacts(state: State, book: AddressBook, now: float) -> None:
    cards = {address: min(each.addresses) for each in book.contacts for address in each.addresses}
    state.senders.set_contacts(cards, now)
    people = (Person(name, address) for address, name in book.names.items())
    state.senders.note_cues(cues_of(people))
    state.senders.prune()


def cues_of(people: Iterable[Person], *, with_sites: bool = True) -> Iterator[Cue]:
    for person in people:
        if person.address and (cue := name_cue(person)):
            yield Cue(cue, canonical(person.address), *person)
        for cue in site_cues(person.address) if with_sites else ():
            yield Cue(cue, own_site(person.address), "", person.address)


def _unwanted(state: State) -> Iterator[Message]:
    for facts, message in state.senders.lately_unwanted():
        is_set_aside = facts.last_step and facts.last_step.place is Place.UNSURE
        if facts.last_in_junk or is_set_aside or Mark.SUSPECTED in facts.marks:
            yield message


def _answer_cues(message: Message) -> tuple[str, str]:
    """What an answer to the message would carry: its id, or else its sender and subject."""
    return message.message_id, f"{message.sender} {_PREFIXES.sub('', message.subject.lower())}"
