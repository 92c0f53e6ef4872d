"""What the examples say for each folder that a message might belong in."""

import functools
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from imapsort.learn.filing import terms
from imapsort.learn.filing.memory import STAY_NUMBER, ExampleRows, Memory, Query
from imapsort.learn.filing.terms import Numbers, Values

_NEIGHBOURS = 256
_FADING = 500  # in the examples' own time, over which the part that fades falls to 1/e
_LASTING = 0.4  # the part of an example's weight that never fades
_LARGE = 200  # examples; a folder is no likelier for having more
_HISTORY = 0.85 ** np.arange(16)  # the weights of an origin's last messages, newest first


class Measures(NamedTuple):
    """Each has a value for each folder."""

    score: Values  # of a linear classifier, kept in dual form by `learn`
    nearest: Values  # the similarity of the folder's most similar example
    nearest_share: Values  # the same, against that of the best folder
    votes: Values  # its share of the neighbours, where the near and the recent count most
    neighbours: Values  # how many of the neighbours it holds
    size: Values  # how many examples it holds in all
    mean: Values  # their mean similarity
    surprise: Values  # how hard its nearest examples were to place when they came
    habit: Values  # its share of the origin's last messages
    streak: Values  # how many of those in a row it holds, up to the latest
    loyal_streak: Values  # the same, negative if senders do not stick to this folder
    name: Values  # how much of its name stands in the message


class Comparison(NamedTuple):
    """How one message compares with the examples. Its origin is its list, or else its speaker."""

    examples: ExampleRows  # those that the message is judged by
    similarities: Values  # to each of them
    kin: Numbers  # the rows of those with the message's origin
    mailing: Values  # for each folder, how far its examples like the message are mailings
    measures: Measures

    def inputs(self) -> tuple[Numbers, Values]:
        """The folders with any such example, and a row of the network's inputs for each."""
        (candidates,) = (self.measures.neighbours + self.measures.habit).nonzero()
        bias = np.ones(len(self.mailing))
        return candidates, 4 * np.array([*self.measures, bias]).T[candidates] - 2


def gather(memory: Memory, query: Query, known: int) -> Comparison:
    """The message's comparison with the first `known` examples."""
    examples, width = memory.examples[:known], len(memory.folders)
    similarities = memory.similarities(query.vector)[:known]
    # A shop's code shares its sender and its footer with the shop's offers, and is not like them.
    similarities *= 1 - (examples["mailing"] - query.kinds.mailing) ** 2
    (rows,) = similarities.nonzero()
    if len(rows) > _NEIGHBOURS:
        rows = rows[similarities[rows].argpartition(-_NEIGHBOURS)[-_NEIGHBOURS:]]
    near, similar = examples.take(rows), similarities[rows]
    folders, age = near["folder"], examples["time"][-1:] - near["time"]
    faded = similar * (_LASTING + (1 - _LASTING) * np.exp(-age / _FADING))

    score = np.bincount(folders, faded * near["support"], width)
    score -= np.bincount(near["rival"], faded * near["opposition"], width)
    nearest = np.zeros(width, np.float32)
    np.maximum.at(nearest, folders, similar)
    closeness = faded**3 / (1 + (known - rows) / 50)
    votes = np.bincount(folders, closeness, width) + 1e-9
    count = np.bincount(folders, minlength=width)
    size = np.bincount(examples["folder"], minlength=width).clip(0, _LARGE)
    loyalty = np.bincount(folders, near["loyalty"], width) / (count + 2)

    (kin,) = (examples["origin"] == (query.origin or -1)).nonzero()
    last = kin[::-1][: len(_HISTORY)]
    homes = examples["folder"][last]
    habit = np.bincount(homes, _HISTORY[: len(last)], width)
    # A run of one sort of an origin's mail says little of another sort.
    alike = (similarities[last] / similarities[last].max(initial=1e-6)) ** 4
    streak = np.bincount(homes, (homes == homes[:1]).cumprod() * alike, width)

    measures = Measures(
        score.astype(float),
        nearest.clip(0, 1),
        nearest / (nearest.max() + 0.02),
        np.sqrt(votes / (votes.sum() + 1e-6)),
        np.log1p(count) / 5,
        np.log1p(size) / 6,
        np.bincount(folders, faded, width) / (count + 1) * 2,
        np.bincount(folders, closeness * near["support"], width) / (votes + 1e-4),
        np.sqrt(habit / (habit.sum() + 1)),
        np.log1p(streak) / 3,
        0.5 + 0.5 * loyalty * streak / (streak + 1),
        _mentions(tuple(memory.folders), query),
    )
    mailing = np.bincount(folders, closeness * near["mailing"], width) / votes
    return Comparison(examples, similarities, kin, mailing, measures)


def learn(example: np.void, comparison: Comparison) -> None:
    """Write into a new example what later comparisons need, from its own comparison."""
    examples, folder = comparison.examples, example["folder"]
    # Mail that imapsort files is never seen again, so a folder that it fills looks idle. Time
    # therefore passes only when the user turns to another named folder: neither a growing INBOX
    # nor a flood makes the rest look old.
    if len(examples):
        is_turn = folder not in (STAY_NUMBER, examples[-1]["folder"])
        example["time"] = examples[-1]["time"] + is_turn
    if len(comparison.kin):
        example["loyalty"] = 1 if examples[comparison.kin[-1]]["folder"] == folder else -1
    example["nearest"] = comparison.measures.nearest[folder]
    # A passive-aggressive step: it raises its folder's score to 1, and lowers its rival's to 0.
    scores = comparison.measures.score.copy()
    example["support"], scores[folder] = max(1 - scores[folder], 0), 0
    example["rival"], example["opposition"] = scores.argmax(), scores.max()


def _mentions(folders: tuple[str, ...], query: Query) -> Values:
    index, found = _name_index(folders), np.zeros(len(folders))
    for term in index.keys() & query.vector.hashes.tolist():
        found += index[term]
    return found.clip(0, 1)


@functools.lru_cache(maxsize=4)
def _name_index(folders: tuple[str, ...]) -> dict[int, Values]:
    """For each word of the names, with and without a plural's s, its share of each name."""
    names = [{word.removesuffix(b"s") for word in terms.words(each)} for each in folders]
    # A word in many names, such as their parent's, says little for any one.
    uses = Counter(word for name in names for word in name)
    index: dict[int, Values] = defaultdict(lambda: np.zeros(len(folders)))
    for number, name in enumerate(names):
        for word in name:
            for term in terms.hashed([word, word + b"s"]).tolist():
                index[term][number] = 1 / uses[word] / sum(1 / uses[each] for each in name)
    return index
