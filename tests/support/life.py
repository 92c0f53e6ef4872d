"""The events of benchmarks/life, small and on made-up mail."""

import contextlib
import time
from unittest import mock

from benchmarks.life.trial import Trials
from benchmarks.life.world import GOOD, SPAM, World
from tests.learn.made_up import sentence, vocabulary
from tests.support import mail


def varied(make, topic, number):
    """Sample mail is of few kinds, so each gets words of its own and one of many senders."""
    words, chance = vocabulary(topic), mail.chance
    is_good = make is mail.ham
    return [
        make(**({"sender": f"{chance.choice(words[:40])}@{topic}.example"} if is_good else {}))
        + sentence(chance, words, 40).encode()
        for _ in range(number)
    ]


@contextlib.contextmanager
def small_trials(server, folder, probes):
    """Trials with an eighth of the benchmark's numbers, and the same mail in every run."""
    mail.chance.seed(0)
    with mock.patch("imapsort.demo.samples.formatdate", return_value=mail.DATE):
        corpus = {GOOD: varied(mail.ham, "work", 300), SPAM: varied(mail.spam, "pills", 300)}
    world = World(server, folder, corpus, probes)
    began = int(time.time())
    world.sorter.mailbox.clock = lambda: began
    with mock.patch("benchmarks.life.world.formatdate", return_value=mail.DATE):
        yield Trials(world, size=lambda number: number if number < 20 else number // 8)
