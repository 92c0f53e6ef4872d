"""How much good mail and spam a mailbox has had from each address, site and list, and with each
fact about the speaker."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.speaker.facts import Fact
from imapsort.learn.speaker.places import home_of
from imapsort.mail.message import Authenticity, Message

# Each multiplies the log of the ratio of spam to good mail.
_SAY = {"this sender": 2.2, "this sender's domain": 1.0, "this list": 0.2}


class History:
    def __init__(self) -> None:
        self._counts: tuple[Counter[int], Counter[int]] = (Counter(), Counter())  # good, spam

    def count(self, message: Message, facts: Iterable[Fact], is_spam: bool, change: int) -> None:
        counts = self._counts[is_spam]
        for key in [*_sources(message).values(), *(_FACT_KEYS[fact] for fact in facts)]:
            counts[key] += change
            if counts[key] <= 0:
                del counts[key]

    def good_mail_with(self, fact: Fact) -> int:
        return self._counts[0].get(_FACT_KEYS[fact], 0)

    def weigh(self, message: Message) -> Iterator[tuple[str, float]]:
        for source, key in _sources(message).items():
            goods, spams = (counts.get(key, 0) for counts in self._counts)
            if goods != spams:
                weight = _SAY[source] * math.log((spams + 0.5) / (goods + 0.5))
                yield (
                    f"{'spam' if weight > 0 else 'good mail'} has come from {source} before",
                    weight,
                )

    def arrays(self) -> list[NDArray[Any]]:
        return [np.array([list(each), list(each.values())], np.int64) for each in self._counts]

    def restore(self, arrays: list[NDArray[Any]]) -> None:
        for counts, array in zip(self._counts, arrays, strict=True):
            counts.update(dict(zip(*array.tolist(), strict=True)))


def _sources(message: Message) -> dict[str, int]:
    """Mail that is not authenticated has a history of its own, and forged mail has none."""
    if message.authenticity is Authenticity.FORGED:
        return {}
    home = home_of(message)
    names = (message.sender, "" if home.is_open else home.site, message.list_id)
    return {
        source: _key(f"{source} {message.authenticity} {name}")
        for source, name in zip(_SAY, names, strict=True)
        if name
    }


def _key(name: str) -> int:
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=7).digest()
    return int.from_bytes(digest, "little")


_FACT_KEYS = {fact: _key(fact.name) for fact in Fact}
