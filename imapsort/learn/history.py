"""What a mailbox has had before: from each speaker, site and list, and of each sort of mail.

A sender can claim none of this. It is what the user kept or junked.
"""

import functools
import hashlib
import math
from collections import Counter
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.calibration import FEW
from imapsort.learn.classifiers import Kind, Kinds
from imapsort.learn.speaker.facts import Fact, SpeakerFacts
from imapsort.learn.speaker.identity import speaker_of
from imapsort.learn.speaker.observation import resender_of
from imapsort.mail.decoding import addresses
from imapsort.mail.message import Authenticity, Message

_KINDS = [f"kind {kind}" for kind in Kind]
_FACTS = {fact: f"fact {fact.name}" for fact in Fact}
_NO_SENDER = "no sender"


class Past(NamedTuple):
    """What the history says of one message."""

    log_ratios: list[float]  # of spam to good mail, from its speaker and its site
    has_kept_origin: bool  # good mail has come from one of those, or its list
    is_on_kept_list: bool
    answers_kept_mail: bool
    kind_is_familiar: float  # from 0 to 1, by the good mail of its kind
    is_bare: bool  # it has no sender, like most of the good mail


class History:
    """Counts by name, such as `list cooks.example` or `language 3`. Only hashes are kept."""

    def __init__(self) -> None:
        self._goods: Counter[int] = Counter()
        self._spams: Counter[int] = Counter()

    def count_good(
        self, message: Message, facts: SpeakerFacts, kind: Kind, language: int, change: int
    ) -> None:
        names = [*_origins(message), *map(_FACTS.__getitem__, facts), f"kind {kind}"]
        names += [f"language {language}", f"message {message.message_id}"]
        names += [f"resender {resender_of(message)}", "" if message.sender else _NO_SENDER]
        _add(self._goods, names, change)

    def count_spam(self, message: Message, change: int) -> None:
        _add(self._spams, _origins(message)[:-1], change)

    def past(self, message: Message, kinds: Kinds) -> Past:
        keys = list(map(_key, _origins(message)))
        goods = [self._goods.get(key, 0) for key in keys]
        spams = [self._spams.get(key, 0) for key in keys[:-1]]
        of_kind = list(map(self._good, _KINDS))
        return Past(
            [
                math.log((spam + 0.5) / (good + 0.5))
                for good, spam in zip(goods, spams, strict=False)
            ],
            any(goods),
            bool(goods[-1]),
            any(self._good(f"message {each}") for each in message.references[-3:]),
            sum(map(mul, kinds, [each / (each + FEW) for each in of_kind])),
            not message.sender and self._good(_NO_SENDER) > sum(of_kind) / 2,
        )

    def good_mail_with(self, fact: Fact) -> int:
        return self._good(_FACTS[fact])

    def knows_language(self, language: int) -> bool:
        return self._good(f"language {language}") >= FEW / 2

    def knows_resender(self, host: str) -> bool:
        return bool(self._good(f"resender {host}"))

    def arrays(self) -> list[NDArray[Any]]:
        return [np.array([[*it], [*it.values()]], np.int64) for it in (self._goods, self._spams)]

    def restore(self, arrays: list[NDArray[Any]]) -> None:
        for counts, array in zip((self._goods, self._spams), arrays, strict=True):
            counts.update(dict(zip(*array.tolist(), strict=True)))

    def _good(self, name: str) -> int:
        return self._goods.get(_key(name), 0)


def _origins(message: Message) -> list[str]:
    """The names of a message's speaker, site and list; "" for one that it lacks or shares.

    Mail that is not authenticated has a history of its own. Forged mail has only its list's, and
    so has mail that is merely said to be from its recipient, as extortion often is.
    """
    proof, on_list = message.authenticity, (it := message.list_id) and f"list {it}"
    to = message.header("to").lower()
    is_to_itself = message.sender in to and message.sender in addresses(to)
    if proof is Authenticity.FORGED or (proof is Authenticity.UNKNOWN and is_to_itself):
        return ["", "", on_list]
    speaker = speaker_of(message)
    key, site = "" if speaker.is_whole_service else speaker.key, speaker.site
    return [key and f"speaker {proof} {key}", site and f"site {proof} {site}", on_list]


def _add(counts: Counter[int], names: list[str], change: int) -> None:
    for key in map(_key, filter(None, names)):
        counts[key] += change
        if counts[key] <= 0:
            del counts[key]


@functools.lru_cache(1024)
def _key(name: str) -> int:
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=7).digest()
    return int.from_bytes(digest, "little")
