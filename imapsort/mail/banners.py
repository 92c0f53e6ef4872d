"""What servers add to a subject or a text, such as an employer's warning on mail from outside.

A mailbox's own are learned, in any language and wording, as what unrelated senders' mail has in
common. The usual kind is also known by its words, so that it is left out from the first message.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from imapsort.mail.decoding import in_paragraphs

Anchor = tuple[str, str]  # target and label

MAX_BANNER_CHARS = 600
MIN_BANNER_BYTES = 40  # more than a greeting
FEWEST_SITES = 6
SHARE_OF_SITES = 0.5
NEARLY_ALL = 0.8
MOST_SENTENCES = 4
WORDS_OF_A_LABEL = 4

_TAG = r"[\[(*{<【]++[^\])*}>】]{1,30}+[\])*}>】]++:?"
_SENTENCE = r"\s*+(?:[^\n.!:;。！：]|[.!:;](?=[^\s.!]))*+[.!:;。！：]*+"
# Stems, in lower case.
_OUTSIDE = (
    "extern|estern|outside|au(?:ß|ss)erhalb|extérieur|en dehors|fuera de|fora d|buiten|utanför"
    "|uden for|utenfor|ulkopuol|zewnętrz|spoza|külső|внешн|извне|外部|社外|외부"
)
_MAIL = (
    "mail|message|messaggio|mensa[jg]e|sender|nachricht|courriel|correo|bericht|meddel|melding"
    "|mejl|e-post|viesti|wiadomo|zpráv|levél|письм|отправител|メール|邮件|郵件|메일"
)
_WARNING = (
    "caution|warning|attention|careful|achtung|vorsicht|warnung|pruden|vigilan|precauci|cuidado"
    "|atenci|atenção|attenzione|let op|voorzichtig|waarschuw|varning|advarsel|forsigtig|varoitus"
    "|uwaga|ostrożn|pozor|figyelem|вниман|осторож|注意|警告|주의"
)
_ADVICE = (
    "attachment|the sender|anh[aä]ng|absender|pièces? jointe|expéditeur|adjunto|remitente|allegat"
    "|mittente|anexo|remetente|bijlage|afzender|bilag|avsändar|afsender|vedleg|liitte|lähettäj"
    "|załączni|nadawc|příloh|melléklet|вложен|添付|附件|첨부"
)
# Microsoft's note on a first contact ends with this link, in every language.
_FIRST_CONTACT = "https://aka.ms/LearnAboutSenderIdentification"

_FILTER_TAG = re.compile(
    r"^(?:\s*+[*\[{(+]++\s*+(?:(?:possible|probable|suspected)\s)?(?:spam|junk|bulk)\b"
    r"[^*\]})+]{0,20}+[*\]})+]++:?)++\s*",
    re.IGNORECASE,
)
_SAYS_OUTSIDE = re.compile(_OUTSIDE)


def subject_without_tags(subject: str, known: Iterable[str]) -> str:
    """Less a spam filter's tag in front, and the employer's wherever it stands."""
    bare = subject
    for tag in known:
        bare = bare.replace(tag, " ")
    if "ext" in (lower := bare.lower()) or _SAYS_OUTSIDE.search(lower):
        bare = re.sub(_TAG, lambda tag: " " if _is_label(tag[0]) else tag[0], bare)
        bare = re.sub(r"^(?:EXT|E[XS]TERN[A-Z]*+)(?: [A-Z-]++)? ?[:-] ", "", bare)
    return _FILTER_TAG.sub("", subject if bare == subject else " ".join(bare.split()))


def without_banner(text: str, opening: str, anchors: list[Anchor]) -> tuple[str, list[Anchor]]:
    """A line of text and its links, less a banner of the usual kind.

    `opening` is the text's start with its paragraphs, since a banner may end without a full stop.
    """
    start = 0
    if anchors and anchors[0][0] == _FIRST_CONTACT:
        (_, label), *anchors = anchors
        if (at := text.find(label, 0, MAX_BANNER_CHARS // 2)) > 0:
            start = at + len(label)
    if _SAYS_OUTSIDE.search(text[start : start + MAX_BANNER_CHARS // 3].lower()):
        start += _warning_length(in_paragraphs(opening)[start : start + MAX_BANNER_CHARS])
    return text[start:].lstrip(), anchors


def less_known(text: str, known: Sequence[str]) -> str:
    """The text less the banners that `shared_opening` has found, which are given newest first."""
    for banner in reversed(known):  # a later one was learned from text less the earlier
        text = text.removeprefix(banner).lstrip()
    return text


def shared_opening(texts: Sequence[str]) -> str:
    """The words with which most of these texts begin, or ""."""
    start = _shared([text.encode(errors="replace")[:MIN_BANNER_BYTES].hex() for text in texts])
    if len(start) < 2 * MIN_BANNER_BYTES:
        return ""
    alike = [text for text in texts if text.encode(errors="replace").hex().startswith(start)]
    enough, opening = NEARLY_ALL * len(alike), ""
    for at in range(MAX_BANNER_CHARS):
        following = Counter(text[at : at + 1] for text in alike if text.startswith(opening))
        character, number = following.most_common(1)[0]
        if number < enough or not character:
            break
        opening += character
    return re.sub(r"(?<= )[A-Za-z]++$", "", opening).rstrip()


def shared_tag(subjects: Sequence[str]) -> str:
    """The tag in brackets that most of these subjects have, or ""."""
    return _shared([tag[0] if (tag := re.search(_TAG, each)) else "" for each in subjects])


def _shared(values: Sequence[str]) -> str:
    enough = max(FEWEST_SITES, SHARE_OF_SITES * len(values))
    return next((each for each, number in Counter(values).items() if each and number >= enough), "")


def _is_label(text: str) -> bool:
    """Whether it says little but "external", as `[EXT]` and `External email:` do."""
    words = re.findall(r"[\w-]+", text.lower())
    rest = [word for word in words if word != "ext" and not _SAYS_OUTSIDE.match(word)]
    is_short = len(rest) < len(words) <= WORDS_OF_A_LABEL
    return is_short and all(re.search(f"{_MAIL}|{_WARNING}|use", word) for word in rest)


def _warning_length(start: str) -> int:
    """How much of a text's start says that the mail came from outside, and to take care."""
    tag = re.match(rf"\s*+{_TAG}", start)
    length = tag.end() if tag and _is_label(tag[0]) else 0
    said: set[str] = set()
    for found in itertools.islice(re.compile(_SENTENCE).finditer(start, length), MOST_SENTENCES):
        if found.end() == MAX_BANNER_CHARS or not (says := _topics(found[0].lower())):
            break
        said |= {_OUTSIDE, _WARNING} if _OUTSIDE in said & says else says  # to repeat is to warn
        if said == {_OUTSIDE, _WARNING}:
            length = found.end()
    return length


def _topics(sentence: str) -> set[str]:
    """Which of a banner's two points a sentence makes. A banner has no figures or addresses."""
    if re.search(r"[\d@?]|://", sentence):
        return set()
    if _is_label(sentence):
        return {_OUTSIDE, _WARNING}
    came = {_OUTSIDE} if _SAYS_OUTSIDE.search(sentence) and re.search(_MAIL, sentence) else set()
    return came | ({_WARNING} if re.search(f"{_WARNING}|{_ADVICE}", sentence) else set())
