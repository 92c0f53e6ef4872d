"""Whether a message repeats one that the user junked, and is not merely in the same template."""

from collections.abc import Iterable

from imapsort.learn.likeness import phrases, words
from imapsort.mail.domains import link_host, site
from imapsort.mail.message import Message

# Shares of their phrases that two messages have in common.
_COPY_OF_A_LETTER = 0.7
_COPY_IN_A_TEMPLATE = 0.9


class Text:
    """What a message says and where it leads, ready to be compared."""

    def __init__(self, message: Message) -> None:
        self._subject = words(message.subject).tolist()
        self._phrases = frozenset(phrases(words(f"{message.subject} {message.text}")).tolist())
        self._sites = {site(link_host(each)) for each in message.anchors} - {""}

    def copies(self, junked: "Text", *, is_letter: bool, kept: Iterable["Text"] = ()) -> bool:
        """`kept` is its sender's good mail, whose phrases are their template or signature."""
        # Phishing copies a real notice's words, but not where its links lead.
        if not junked._sites <= self._sites or not (is_letter or self._subject == junked._subject):
            return False
        template = frozenset[int]().union(*(each._phrases for each in kept))
        own, other = self._phrases - template, junked._phrases - template
        least = _COPY_OF_A_LETTER if is_letter else _COPY_IN_A_TEMPLATE
        return len(own & other) >= least * max(len(own), len(other), 1)
