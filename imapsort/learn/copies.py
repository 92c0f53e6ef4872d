"""Whether a message repeats one that the user junked, and is not merely in the same template."""

from imapsort.learn.likeness import phrases, words
from imapsort.mail.domains import link_host, site
from imapsort.mail.message import Authenticity, Message

_SHARED = 0.7
_FEWEST_SHARED = 10  # phrases; two bare attachments are no copies
_MOST_CHANGED_IN_A_TEMPLATE = 9  # phrases, which is three words


class Text:
    """What a message says and where it leads, ready to be compared."""

    def __init__(self, message: Message) -> None:
        self._phrases = frozenset(phrases(words(f"{message.subject} {message.text}")).tolist())
        self._is_authentic = message.authenticity is Authenticity.AUTHENTIC
        self._sender = message.sender
        self._sites = {site(link_host(each)) for each in message.anchors} - {""}

    def copies(self, junked: "Text", *, may_be_template: bool) -> bool:
        """A template or a signature can be most of a message, so there hardly a word may differ."""
        # Phishing copies a real notice's words, but not its authentication or its links.
        was_forged = self._sender == junked._sender and self._is_authentic > junked._is_authentic
        if was_forged or not junked._sites <= self._sites:
            return False
        size = max(len(self._phrases), len(junked._phrases))
        shared = len(self._phrases & junked._phrases)
        is_close = not may_be_template or size - shared <= _MOST_CHANGED_IN_A_TEMPLATE
        return is_close and shared >= max(_SHARED * size, _FEWEST_SHARED)
