"""Fits the built-in witness: the tables of wording, and then the weights that combine all."""

import itertools
import math
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imapsort.learn import lists
from imapsort.learn.features import (
    EDGES,
    ENGLISH,
    LANGUAGES_FILE,
    SIZE,
    WORDS,
    Buckets,
    Features,
    everyday_words,
    parts,
)
from imapsort.learn.prior import (
    SORTS,
    TABLES_FILE,
    WEIGHTS_FILE,
    Prior,
    Table,
    Tables,
    Weights,
    sort_of,
)
from imapsort.learn.speaker.facts import Fact, counted
from imapsort.learn.speaker.observation import observe
from imapsort.mail.authentication import UNKNOWN_RELAY
from imapsort.mail.message import Authenticity, Message
from training.collected import FOLDS, Specimen, apart_from
from training.regression import logistic

STAMP = Path(__file__).with_name("features.stamp")

# A feature is kept only if so many unrelated senders use it, so no message can be read back.
FEWEST_FAMILIES = 3
FAMILY_DISCOUNT = 0.7  # a family of n messages counts as n / n**0.7
LARGEST_PILE = 60  # the most messages that one source's good mail or spam counts as
ROUNDS = 32  # of learning a sample in a random order, whose weights are averaged
LEARNING_RATES = (1.9, 1.4, 1.9)
UNSEEN_MESSAGES = 10  # added to each pile, so that a small one gives no high rates

FACT_PULL = 5.0  # towards the expected weights
WRITTEN_WEIGHT = 0.3  # in the combination, as its headers are made up
EXPECTED_OF_WORDING = [0, 0.3, 0.3, 0.3]
# The ways in which each message is shown to the combination, and how much each counts.
VERSIONS = {"as it came": 0.7, "with no authentication reported": 0.3, "without headers": 0.3}

# What the collectors put in, and one list's footer.
_MARKS = re.compile(
    r"-{20,} To unsubscribe, e-mail:.*|\bsam\b(?!.s club)|\bredacted\b|\bjohn doe\b"
    r"|[^\s<>]*(?:example\.\w|apache)[^\s<>]*|\bme(?=\s?[,;<])|\bwrote:",
    re.IGNORECASE,
)
# Some collectors restated or removed these.
_RESTATED_HEADERS = (
    "to cc received return-path list-unsubscribe precedence sender errors-to".split()
)
_WRITTEN_HEADERS = ("from", "subject", "content-type", "mime-version")
_PROBES = [
    Message(
        (("from", f"{name} <{sender}>"), ("subject", subject), ("reply-to", "someone@gmail.com")),
        f"{subject}, from {name}: don't miss it!!! " * 200,
        (f"https://{sender.partition('@')[2]}/in", "https://bit.ly/x", "https://a.web.app/"),
        ("part text/html", "file page.html"),
        sender,
        authenticity,
    )
    for authenticity in Authenticity
    for name, sender, subject in [
        ("PayPal Support", "xkqzvw12345@paypa1.top", "Re: \U0001d405\U0001d411EE pr\u0456ze"),
        ("Bäckerei Müller", "info@news.baeckerei-mueller.de", "Rechnungsnummernkreisänderung"),
        ("山田 太郎", "taro@gmail.com", "明日の会議"),
    ]
]


def fit(specimens: Sequence[Specimen]) -> tuple[Prior, list[Prior]]:
    """The knowledge from all the mail, and for each fold the knowledge without it.

    The weights are fitted on scores that the wording gave to sources that it had not learned.
    """
    buckets = {each: _learned_of(each) for each in specimens}
    tables = [_tables(apart_from(fold, specimens), buckets) for fold in range(len(FOLDS))]
    rows = np.array([_rows(each.message, tables[each.fold]) for each in specimens])
    folds = np.array([each.fold for each in specimens])
    return Prior(_tables(specimens, buckets), _weights(specimens, rows)), [
        Prior(each, _weights([it for it in specimens if it.fold != fold], rows[folds != fold]))
        for fold, each in enumerate(tables)
    ]


def version() -> str:
    """The checksum of the files that a stored model depends on."""
    packaged = map(lists.packaged, (TABLES_FILE, WEIGHTS_FILE, LANGUAGES_FILE))
    return f"{zlib.crc32(b''.join(packaged)):08x}"


def stamp() -> str:
    """Changes whenever a message is turned into other features or facts than before."""
    checksum = zlib.crc32(repr([(fact.name, fact.expected) for fact in Fact]).encode())
    for message in _PROBES:
        facts = sorted(fact.name for fact in observe(message))
        checksum = zlib.crc32(repr((Features(message).whole.tolist(), facts)).encode(), checksum)
    return f"{checksum:08x}\n"


def _learned_of(specimen: Specimen) -> Buckets:
    """Real spam in languages that have no real good mail teaches none of their everyday words."""
    message = specimen.message
    headers = tuple(
        (name, _MARKS.sub("", value))
        for name, value in message.headers
        if (name in _WRITTEN_HEADERS if specimen.is_written else name not in _RESTATED_HEADERS)
        and (name, specimen.pile) != ("from", "spanish")
    )
    links = tuple(link for link in message.links if not _MARKS.search(link))
    traits = tuple(it for it in message.traits if not _MARKS.search(it) and it != UNKNOWN_RELAY)
    features = Features(Message(headers, _MARKS.sub("", message.text), links, traits))
    is_one_sided = specimen.is_spam and not specimen.is_written and not specimen.is_english
    return features.neutral() if is_one_sided else features.whole


def _shares(specimens: Sequence[Specimen], largest_pile: float) -> NDArray[Any]:
    """How much each counts, so that no family and no source drowns the others."""
    sizes = Counter(each.family for each in specimens)
    shares = np.array([sizes[each.family] ** -FAMILY_DISCOUNT for each in specimens])
    piles = defaultdict(list)
    for index, each in enumerate(specimens):
        if not each.is_written:
            piles[each.pile, each.label].append(index)
    for members in piles.values():
        shares[members] *= min(1, largest_pile / shares[members].sum())
    return shares


def _tables(specimens: Sequence[Specimen], buckets: dict[Specimen, Buckets]) -> Tables:
    shares, features = _shares(specimens, LARGEST_PILE), [buckets[each] for each in specimens]
    is_spam = np.array([each.is_spam for each in specimens])
    languages = np.array([each.language for each in specimens])
    for language in set(languages) - {ENGLISH}:  # none may have more spam than good mail
        good, spam = (shares[(languages == language) & (is_spam == it)].sum() for it in (0, 1))
        shares[(languages == language) & is_spam] *= min(1, (good + 1) / (spam + 1))
    is_common = _families_with(specimens, features) >= FEWEST_FAMILIES
    is_learned = is_common.copy()
    is_learned[EDGES[WORDS] : EDGES[WORDS + 1]] &= everyday_words() <= ENGLISH
    weights, by_part = np.zeros(SIZE), [[each[part] for part in parts(each)] for each in features]
    for number, part in enumerate(parts(np.arange(SIZE))):
        examples = [(it[number][is_learned[it[number]]], len(it[number])) for it in by_part]
        learned = part.start + np.flatnonzero(is_learned[part])
        weights[learned] = _regression(examples, is_spam, shares, learned, LEARNING_RATES[number])
    good_rates = _good_rates(specimens, features, _shares(specimens, np.inf))
    return Tables(Table.of(weights), Table.of(good_rates * is_common))


def _families_with(specimens: Sequence[Specimen], features: list[Buckets]) -> NDArray[Any]:
    by_family = defaultdict(list)
    for specimen, buckets in zip(specimens, features, strict=True):
        by_family[specimen.family].append(buckets)
    counts = np.zeros(SIZE, np.int16)
    for members in by_family.values():
        counts[np.concatenate(members)] += 1
    return counts


def _regression(
    examples: list[tuple[Buckets, int]],
    is_spam: NDArray[Any],
    shares: NDArray[Any],
    learned: Buckets,
    rate: float,
) -> NDArray[Any]:
    """The weights of the learned buckets: the mean of several rounds of AdaGrad.

    An example is its learned buckets and the number of all its buckets. The weights are centred on
    0, so that unknown text, whose features fall into buckets at random, says nothing.
    """
    chance, total = random.Random(0), np.zeros(len(learned))
    for _ in range(ROUNDS):
        drawn = [index for index, share in enumerate(shares) if chance.random() < share]
        chance.shuffle(drawn)
        weights, squared, mean = np.zeros(SIZE, np.float32), np.full(SIZE, 1e-7, np.float32), 0.0
        for index in drawn:
            (buckets, size), sign = examples[index], 1 if is_spam[index] else -1
            value, old = (size + 1) ** -0.5, weights.take(buckets)
            lead = sign * value * (float(old.sum()) - mean * len(buckets))
            gradient = sign * value / (1 + math.exp(min(lead, 30)))
            squared[buckets] = sums = squared.take(buckets) + gradient**2
            change = rate * gradient / np.sqrt(sums)
            weights[buckets] = old + change
            mean += float(change.sum()) / len(learned)
        total += weights[learned] - mean
    return total / ROUNDS


def _good_rates(
    specimens: Sequence[Specimen], features: list[Buckets], shares: NDArray[Any]
) -> NDArray[Any]:
    highest = np.zeros(SIZE, np.float32)
    for pile in {each.pile for each in specimens}:
        counts, size = np.zeros(SIZE, np.float32), UNSEEN_MESSAGES
        for specimen, buckets, share in zip(specimens, features, shares.tolist(), strict=True):
            if specimen.pile == pile and not specimen.is_spam:
                counts[buckets] += share
                size += share
        np.maximum(highest, counts / size, out=highest)
    return highest


def _rows(message: Message, tables: Tables) -> list[list[float]]:
    """The inputs of the combination, for each of the message's versions in `VERSIONS`."""
    unreported = message._replace(authenticity=Authenticity.UNKNOWN)
    bare = Message((("subject", message.subject),), message.text)
    rows = []
    for each in (message, unreported, bare):
        features, facts = Features(each), counted(observe(each))
        sort, scores = sort_of(each, features.language), [1.0, *tables.scores(features.whole)]
        wording = [score * (it == sort) for it in SORTS for score in scores]
        rows.append([*wording, *(fact in facts for fact in Fact)])
    return rows


def _weights(specimens: Sequence[Specimen], versions: NDArray[Any]) -> Weights:
    """A logistic regression, at even odds in each sort of mail."""
    rows = versions.reshape(-1, versions.shape[-1])
    is_spam = np.repeat([each.is_spam for each in specimens], len(VERSIONS))
    shares = _shares(specimens, 4 * LARGEST_PILE)
    shares *= [WRITTEN_WEIGHT if each.is_written else 1 for each in specimens]
    shares = np.outer(shares, [*VERSIONS.values()]).ravel()
    size = len(EXPECTED_OF_WORDING)
    for group in rows[:, : size * len(SORTS) : size].T == 1:
        shares[group & is_spam] *= shares[group & ~is_spam].sum() / shares[group & is_spam].sum()
    expected = np.array(EXPECTED_OF_WORDING * len(SORTS) + [fact.expected for fact in Fact])
    found = iter(logistic(rows, is_spam, shares, expected, FACT_PULL))
    wording = {sort: list(itertools.islice(found, size)) for sort in SORTS}
    return Weights({fact.name: next(found) for fact in Fact}, wording, calibration={})
