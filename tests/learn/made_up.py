"""Labelled messages for the tests of learning, from made-up words."""

import functools
import itertools
import random

from imapsort.learn.classifiers import Label
from imapsort.learn.examples import Basis, Example
from imapsort.mail.message import Authenticity, Message
from imapsort.mail.reader import read

_clock = itertools.count(1)


def set_clock(now):
    """Examples take their keys from it, and keys decide the order of learning."""
    global _clock
    _clock = itertools.count(now)


@functools.cache
def vocabulary(seed, size=3000):
    chance = random.Random(seed)
    return [
        "".join(chance.choices("abdeghiklmnoprstu", k=chance.randint(4, 9))) for _ in range(size)
    ]


_GLUE = "a an the to of in on it is we you and for at by so".split()
_COMMON = vocabulary("common")


def sentence(chance, topic=_COMMON, length=60):
    """Words as often as in a language: short ones, common ones, and those of a topic."""
    pools = chance.choices([_GLUE, _COMMON, topic], k=length)
    return " ".join(pool[int(len(pool) ** chance.random()) - 1] for pool in pools)


def message(subject, text, sender="ann@home.example", authenticity=Authenticity.UNKNOWN, **headers):
    name = "Kim Lee " * sender.endswith(".top")  # one more sign of spam, though not a sure one
    named = {"from": f"{name}<{sender}>" if name else sender, "subject": subject} | headers
    lines = tuple((name.replace("_", "-"), value) for name, value in named.items())
    return Message(headers=lines, text=text, sender=sender, authenticity=authenticity)


def example(mail, label, basis=Basis.GUESS, **fields):
    """Each is newer than the last."""
    now = next(_clock)
    parsed = read(mail).message if isinstance(mail, bytes) else mail
    return Example(b"%d" % now, parsed, label, basis, now, now, **fields)


def kept(mails, **fields):
    return [example(mail, Label.HAM, **fields) for mail in mails]


def in_junk(mails, **fields):
    return [example(mail, Label.SPAM, **fields) for mail in mails]


def dragged(mails, **fields):
    return in_junk(mails, basis=Basis.VERDICT, **fields)


def rescued(mails, **fields):
    return kept(mails, basis=Basis.VERDICT, **fields)


class World:
    """Good mail from regulars and spam from strangers, which share most of their words."""

    def __init__(self, seed=0):
        self.chance = random.Random(seed)

    def good(self, number, topic="work", senders=40):
        people = [f"{name}@{topic}.example" for name in vocabulary(topic, senders)]
        return [self._mail(topic, self.chance.choice(people)) for _ in range(number)]

    def spam(self, number, topic="pills"):
        return [self._mail(topic, self._stranger()) for _ in range(number)]

    def alerts(self, number):
        text = "Job {} has ended with status 0 on the host web{}. The disk is at {}% of its size."
        numbers = (self.chance.choices(range(999), k=3) for _ in range(number))
        return [message("Cron report", text.format(*each), "root@ops.example") for each in numbers]

    def wave(self, number, padding=0):
        """One template from changing senders, with random words before or after it."""
        text = (
            "Dear {}, we could not bring you parcel {} as a fee is due. Pay it by the link below "
            "in the next two days, or it will go back to the sender at your own cost."
        )
        wave = []
        for serial in range(number):
            name, *words = self.chance.choices(_COMMON, k=padding + 1)
            parts = [text.format(name, serial), " ".join(words)]
            self.chance.shuffle(parts)
            wave.append(message(f"Parcel {serial} is on hold", " ".join(parts), self._stranger()))
        return wave

    def _stranger(self):
        return "{}@{}{}.top".format(*self.chance.choices(_COMMON, k=3))

    def _mail(self, topic, sender):
        subject, text = (sentence(self.chance, vocabulary(topic), size) for size in (5, 60))
        return message(subject, text, sender)
