"""Fits the weights that the filer's network starts from. They hold no word or address."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from imapsort.cli.index import read_folder_index
from imapsort.learn import lists
from imapsort.learn.filing import measures, network
from imapsort.learn.filing.memory import Memory, Query
from imapsort.learn.filing.placed import STAY, Placed
from imapsort.learn.filing.terms import Values
from imapsort.mail.reader import read

HIDDEN_UNITS = 16
WEIGHT_DECAY = 2e-3
BATCH = 32

Case = tuple[Values, Values]  # a message's inputs for each candidate, and which is the right one


def load(folder: Path) -> list[Placed]:
    return [
        Placed(b"%d" % number, read(path.read_bytes()).message, name, number)
        for number, (name, path) in enumerate(read_folder_index(folder / "index.tsv"))
    ]


def cases(mail: Sequence[Placed]) -> list[Case]:
    """The mailbox, the same without its two largest folders, and stretches as small mailboxes."""
    chance = random.Random(0)
    largest = dict(Counter(each.folder for each in mail).most_common(2))
    found = [*_judged(mail), *_judged([each for each in mail if each.folder not in largest])]
    for turn in range(24):
        size = chance.choice([30, 60, 120, 240])
        start = chance.randrange(max(len(mail) - size, 1))
        stretch = mail[start : start + size]
        if turn % 2 == 0:  # folders go by sender
            homes = {each.message.sender: each.folder for each in reversed(stretch)}
            stretch = [replace(each, folder=homes[each.message.sender]) for each in stretch]
        named = {each.folder for each in chance.sample(stretch, min(3, len(stretch)))}
        stretch = [each if each.folder in named else replace(each, folder=STAY) for each in stretch]
        if turn % 3 == 1:  # INBOX is kept empty
            past = [each for each in stretch[: size * 2 // 3] if each.folder != STAY]
            found += list(_judged(past, stretch[size * 2 // 3 :]))[len(past) :]
        else:
            found += _judged(stretch)
    return found


def fit(found: Sequence[Case]) -> Values:
    """The weights with the least cross-entropy."""
    inputs, right = map(np.concatenate, zip(*found, strict=True))
    owners = np.arange(len(found)).repeat([len(each) for each, _ in found])
    shape = (inputs.shape[1] + 1, HIDDEN_UNITS)

    def loss(flat: Values) -> tuple[float, Values]:
        weights = flat.reshape(shape).astype(np.float32)
        odds = network.odds_of(weights, inputs)
        totals = 1 + np.bincount(owners, odds)
        errors = (odds / totals[owners] - right).astype(np.float32)
        entropy = (np.log(totals).sum() - np.log(odds[right], dtype=float).sum()) / len(found)
        slope = network.gradient(weights, inputs, errors).ravel() / len(found)
        return entropy + WEIGHT_DECAY / 2 * flat @ flat, slope + WEIGHT_DECAY * flat

    start = np.random.default_rng(0).normal(0, 0.2, shape).ravel()
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120})
    return best.x.reshape(shape)


def _judged(mail: Sequence[Placed], unseen: Sequence[Placed] = ()) -> Iterator[Case]:
    """Each of `mail` by those before it, then `unseen` by all of them."""
    memory = Memory()

    def case(placed: Placed, query: Query, known: int) -> Case:
        comparison = measures.gather(memory, query, known)
        if known < len(memory.keys):
            measures.learn(memory.examples[known], comparison)
        candidates, inputs = comparison.inputs()
        return inputs.astype(np.float32), np.array(memory.folders)[candidates] == placed.folder

    for start in range(0, len(mail), BATCH):
        batch = mail[start : start + BATCH]
        yield from map(case, batch, memory.add(batch), range(start, len(mail)))
    for each in unseen:
        yield case(each, memory.queries([each.message])[0], len(mail))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mailboxes", nargs="+", type=Path, help="folders, each with an index.tsv")
    found = [case for folder in parser.parse_args().mailboxes for case in cases(load(folder))]
    np.save(Path(lists.__file__).with_name("knowledge") / network.FILE, fit(found))


if __name__ == "__main__":
    main()
