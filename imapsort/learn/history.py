"""How much good mail and spam a mailbox has had from each speaker, site and list, and of each sort.

Nothing here can be claimed by a sender: it is what the user kept or junked.
"""

import functools
import hashlib
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.message import Authenticity, Message


class History:
    """Counts by name, such as `list cooks.example` or `language 3`. Only hashes are kept."""

    def __init__(self) -> None:
        self._counts: tuple[Counter[int], Counter[int]] = (Counter(), Counter())  # good, spam

    def count(self, names: Iterable[str], is_spam: bool, change: int) -> None:
        counts = self._counts[is_spam]
        for key in map(_key, filter(None, names)):
            counts[key] += change
            if counts[key] <= 0:
                del counts[key]

    def goods(self, name: str) -> int:
        return self._counts[0].get(_key(name), 0)

    def log_ratio(self, name: str) -> float:
        """Of spam to good mail."""
        goods, spams = (counts.get(_key(name), 0) for counts in self._counts)
        return math.log((spams + 0.5) / (goods + 0.5))

    def arrays(self) -> list[NDArray[Any]]:
        return [np.array([list(each), list(each.values())], np.int64) for each in self._counts]

    def restore(self, arrays: list[NDArray[Any]]) -> None:
        for counts, array in zip(self._counts, arrays, strict=True):
            counts.update(dict(zip(*array.tolist(), strict=True)))


def origins(message: Message) -> list[str]:
    """The names of a message's speaker, site and list; "" for one that it lacks or shares.

    Mail that is not authenticated has a history of its own. Forged mail has only its list's, and
    so has mail that is merely said to be from its recipient, as extortion often is.
    """
    speaker, proof = speaker_of(message), message.authenticity
    is_to_itself = proof is Authenticity.UNKNOWN and message.sender in message.header("to").lower()
    list_name = message.list_id and f"list {message.list_id}"
    if proof is Authenticity.FORGED or is_to_itself:
        return ["", "", list_name]
    key = "" if speaker.is_whole_service else speaker.key
    return [
        key and f"speaker {proof} {key}",
        speaker.site and f"site {proof} {speaker.site}",
        list_name,
    ]


@functools.lru_cache(1024)
def _key(name: str) -> int:
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=7).digest()
    return int.from_bytes(digest, "little")
