"""The mail that the built-in knowledge is fitted on, and folds that leave sources out whole."""

import functools
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from imapsort.learn.classifiers import Label
from imapsort.learn.features import ENGLISH, Features
from imapsort.learn.lists import SERVICE_WORDS
from imapsort.learn.speaker.brands import domain_words
from imapsort.learn.speaker.places import home_of
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from training import written

# The piles of each fold. Those that one person collected are in the same one.
FOLDS = (
    ("commercial", "mixed", "linux-hams"),
    ("scams", "notices", "linux-sctp"),
    ("driverdev-devel", "bounces"),
    ("industrypack-devel",),
    ("spanish",),
    ("letters", "ceph-devel", "kasan-dev", "linux-ntb"),
)


@dataclass(frozen=True, eq=False)
class Specimen:
    label: Label
    corpus: str  # "today", "world" or "written"
    pile: str
    family: str  # shared by one sender's mail, and by the spam of one campaign
    message: Message
    path: Path | None = None

    @property
    def is_spam(self) -> bool:
        return self.label is Label.SPAM

    @property
    def is_written(self) -> bool:
        return self.corpus == "written"

    @functools.cached_property
    def fold(self) -> int:
        if self.is_written:
            return zlib.crc32(self.family.encode()) % len(FOLDS)
        return next(number for number, piles in enumerate(FOLDS) if self.pile in piles)

    @functools.cached_property
    def language(self) -> int:
        return Features(self.message).language

    @property
    def is_english(self) -> bool:
        return self.language == ENGLISH


@functools.cache
def load(corpora: Path) -> list[Specimen]:
    """The real mail in today/ and world/, and then the model-written."""
    specimens = []
    for side, label in (("good", Label.HAM), ("spam", Label.SPAM)):
        patterns = (f"{corpus}/{side}/*/*.eml" for corpus in ("today", "world"))
        paths = [path for each in patterns for path in sorted(corpora.absolute().glob(each))]
        messages = [read(path.read_bytes()).message for path in paths]
        families = _families([_marks(message, label) for message in messages])
        messages = list(map(_without_made_up_sender, messages))
        specimens += [
            Specimen(label, path.parts[-4], path.parent.name, family, message, path)
            for path, family, message in zip(paths, families, messages, strict=True)
        ]
    for label_name, language, raw in written.load():
        message = read(raw).message
        family = f"written {_marks(message, Label.HAM)[0]}"
        specimens.append(Specimen(Label(label_name), "written", language, family, message))
    return specimens


def apart_from(fold: int, specimens: Sequence[Specimen]) -> list[Specimen]:
    """Those in other folds, less the fold's senders, campaigns, and real spam in its languages.

    English is the one language that is never left out.
    """
    held_out = [each for each in specimens if each.fold == fold]
    families = {each.family for each in held_out}
    languages = {each.language for each in held_out if each.is_spam and not each.is_written}
    languages.discard(ENGLISH)
    return [
        each
        for each in specimens
        if each.fold != fold
        and each.family not in families
        and not (each.is_spam and not each.is_written and each.language in languages)
    ]


def _without_made_up_sender(message: Message) -> Message:
    """The Spanish letters' addresses were made up. They get one that says nothing either way."""
    if not message.sender.endswith("@example.net"):
        return message
    sender = f"{message.sender[:4]}@gmail.com"
    headers = tuple((name, it.replace(message.sender, sender)) for name, it in message.headers)
    return message._replace(headers=headers, sender=sender)


def _marks(message: Message, label: Label) -> list[str]:
    """Messages that share any of these are related."""
    home = home_of(message)
    is_anyones = home.is_open or home.name == "example"
    marks = [message.sender if is_anyones else home.name or message.text[:40]]
    if label is Label.SPAM:
        local = message.sender.partition("@")[0]
        if local and not SERVICE_WORDS.issuperset(domain_words(local)):
            marks.append(f"{local}@")
        words = re.findall(r"[^\W\d_]+", message.text.lower())
        marks += [" ".join(words[start : start + 12]) for start in range(min(len(words) - 12, 60))]
    return marks


def _families(marks: Sequence[Sequence[str]]) -> list[str]:
    leaders: dict[str, str] = {}

    def leader(mark: str) -> str:
        while leaders.setdefault(mark, mark) != mark:
            mark = leaders[mark]
        return mark

    for first, *others in marks:
        for other in others:
            leaders[leader(other)] = leader(first)
    return [leader(each[0]) for each in marks]
