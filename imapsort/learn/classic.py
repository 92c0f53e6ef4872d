"""Three textbook naive Bayes classifiers, which differ only in how they estimate P(word|class)."""

import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from imapsort.learn.classifiers import (
    CLASSIC_NEEDS,
    NO_TIES,
    Caution,
    Evidence,
    Label,
    Opinion,
    Recipe,
    Thresholds,
    Ties,
)
from imapsort.learn.kind import kinds_of
from imapsort.mail.message import Message


def tokenize(text: str, tokenizer: str) -> list[str]:
    if tokenizer == "words":
        return re.findall(r"\w+", text.lower())
    size = int(tokenizer.removeprefix("chars:"))
    return [text[i : i + size].lower() for i in range(len(text) - size + 1)]


@dataclass
class Tally:
    """What has been seen of one class."""

    messages: int = 0
    words: int = 0
    counts: Counter[str] = field(default_factory=Counter)


class NaiveBayes:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._by_message = recipe.name == "spamicity"  # a word counts once, and only if known
        self._stop_words = {word.lower() for word in recipe.stop_words}
        self._tallies = {label: Tally() for label in Label}
        self._vocabulary: set[str] = set()

    def log_joint(self, message: Message, label: Label) -> float:
        """ln P(class) + the sum of ln P(word|class)."""
        found = self._scored_words(message).items()
        return self._log_prior(label) + sum(n * self._log_chance(word, label) for word, n in found)

    def score(self, message: Message) -> float:
        return self.log_joint(message, Label.SPAM) - self.log_joint(message, Label.HAM)

    def assess(
        self, messages: Sequence[Message], ties: Sequence[Ties] | None = None
    ) -> list[Opinion]:
        return list(map(self._opinion, messages))

    def thresholds(self, caution: Caution) -> Thresholds:
        """ln(cost of junking ham / cost of missing spam). Any lean to spam is a close call."""
        if any(self._tallies[label].messages < fewest for label, fewest in CLASSIC_NEEDS.items()):
            return Thresholds(math.inf, math.inf)
        return Thresholds(0.0, math.log(caution.ham_per_mistake))

    def learn(self, message: Message, label: Label, *, verdict: bool = False) -> None:
        found, tally = self._words(message), self._tallies[label]
        tally.messages += 1
        tally.words += found.total()
        tally.counts.update(found)
        self._vocabulary.update(found)

    def revise(self, message: Message, label: Label) -> None:
        """Counts do not depend on their order, so there is nothing to do."""

    def unlearn(self, message: Message, label: Label) -> None:
        tally = self._tallies[label]
        tally.messages -= 1
        for word, count in self._words(message).items():
            tally.words -= min(count, tally.counts[word])
            tally.counts[word] -= count
            if tally.counts[word] <= 0:
                del tally.counts[word]
            if not any(word in other.counts for other in self._tallies.values()):
                self._vocabulary.discard(word)

    def evidence(self, message: Message, ties: Ties = NO_TIES) -> list[Evidence]:
        def ratio(word: str) -> float:
            return self._log_chance(word, Label.SPAM) - self._log_chance(word, Label.HAM)

        prior = self._log_prior(Label.SPAM) - self._log_prior(Label.HAM)
        return [Evidence("prior", "the share of spam among the examples", prior)] + [
            Evidence("text", word, count * ratio(word))
            for word, count in self._scored_words(message).items()
        ]

    def dump(self) -> bytes:
        state = {label: [tally.messages, tally.counts] for label, tally in self._tallies.items()}
        return zlib.compress(json.dumps(state).encode(), 1)

    def restore(self, dumped: bytes | memoryview) -> None:
        try:
            state = json.loads(zlib.decompress(dumped))
        except zlib.error as error:
            raise ValueError(str(error)) from error
        for label in Label:
            messages, counts = state[label]
            self._tallies[label] = Tally(messages, sum(counts.values()), Counter(counts))
            self._vocabulary.update(counts)

    def _opinion(self, message: Message) -> Opinion:
        score = self.score(message)
        reason = f"worded like your {'spam' if score > 0 else 'good mail'}"
        return Opinion(score, (reason,), kinds=kinds_of(message))

    def _words(self, message: Message) -> Counter[str]:
        tokens = tokenize(message.text, self._recipe.tokenizer)
        found = [word for word in tokens if word not in self._stop_words]
        return Counter(dict.fromkeys(found, 1) if self._by_message else found)

    def _scored_words(self, message: Message) -> dict[str, int]:
        found = self._words(message)
        if self._by_message:
            return {word: count for word, count in found.items() if word in self._vocabulary}
        return found

    def _log_prior(self, label: Label) -> float:
        # A class with no examples counts as half a message, so that scores stay finite.
        sizes = {each: tally.messages or 0.5 for each, tally in self._tallies.items()}
        return math.log(sizes[label] / sum(sizes.values()))

    def _log_chance(self, word: str, label: Label) -> float:
        tally, smoothing = self._tallies[label], self._recipe.smoothing
        outcomes = {"multinomial": max(len(self._vocabulary), 1), "laplace": 1, "spamicity": 2}
        seen = tally.messages if self._by_message else tally.words
        total = seen + smoothing * outcomes[self._recipe.name]
        return math.log(tally.counts.get(word, 0) + smoothing) - math.log(total)
