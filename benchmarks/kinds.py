"""How well kinds are told apart on real mail, with whole senders and sources held out."""

import argparse
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest import mock

from benchmarks.report import heading, row
from imapsort.learn.classifiers import Kind, Kinds
from imapsort.learn.filing.filer import Filer
from imapsort.learn.filing.placed import STAY, Placed
from imapsort.learn.kind import kinds_of
from imapsort.mail.message import Message
from training import kinds
from training.kinds import Example

FOLDS = 5
SHOPS = 5  # in whose name each notice is sent
FOOTER_CHARS = 400
MAILBOXES = 10

Results = dict[str, list[Kinds]]


def trials(examples: Sequence[Example]) -> Iterator[tuple[str, Message]]:
    """The mail as it came, and as it might have been sent. Each with the title of its row."""
    chance = random.Random(0)
    mailings = [each.message for each in examples if each.kind is Kind.MAILING]
    for kind, source, _, message in examples:
        yield "Bounces" if source == "bounces" else f"{kind.title()}s", message
        if kind is Kind.NOTICE and source != "bounces":
            for shop in chance.sample(mailings, SHOPS):
                sent = kinds.sent_like(shop, message, shop.text[-FOOTER_CHARS:])
                yield "Notices with a mailing's headers, images and footer", sent
        elif kind is Kind.LETTER:
            yield "Letters with List-Unsubscribe", _with(message, "list-unsubscribe")
        elif kind is Kind.MAILING:
            yield "Mailings with List-Unsubscribe", _with(message, "list-unsubscribe")
            yield "Mailings with In-Reply-To", _with(message, "in-reply-to")
            yield "Mailings with List-Post", _with(message, "list-post")


def show(title: str, results: Results) -> None:
    heading(
        title, "Messages", "Surely a mailing", "May be one", *(f"Likeliest {it}" for it in Kind)
    )
    for name, found in sorted(results.items()):
        likeliest = Counter(each.likeliest for each in found)
        counts = sum(it.is_surely_mailing for it in found), sum(it.may_be_mailing for it in found)
        shares = (f"{n / len(found):.1%}" for n in (*counts, *(likeliest[kind] for kind in Kind)))
        row(name, len(found), *shares)


def filing(examples: Sequence[Example]) -> None:
    """`file_into` after ten drags of mixed mailings, in mailboxes drawn at random."""
    mailings = [each.message for each in examples if each.kind is Kind.MAILING]
    others = [each.message for each in examples if each.kind is not Kind.MAILING]
    heading("After ten drags", "Mailings filed", "Other mail filed")
    for title, left in (("No mailing left in INBOX", 0), ("30 mailings left in INBOX", 30)):
        filed: tuple[list[bool], list[bool]] = ([], [])
        for chance in map(random.Random, range(MAILBOXES)):
            chance.shuffle(mailings)
            chance.shuffle(others)
            kept = [(each, STAY) for each in others[:100] + mailings[10 : 10 + left]]
            kept += [(each, "Newsletters") for each in mailings[:10]]
            filer = Filer.build(
                [Placed(b"%d" % n, *each, n, each[1] != STAY) for n, each in enumerate(kept)]
            )
            for found, later in zip(filed, (mailings[10 + left :], others[100:400]), strict=True):
                found += (choice.sure for choice in filer.choose(later))
        row(title, *(f"{sum(each) / len(each):.1%}" for each in filed))


def _with(message: Message, header: str) -> Message:
    return message._replace(headers=(*message.headers, (header, "<mailto:list@example.org>")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds today/, world/ and today-kinds.tsv")
    parser.add_argument("unseen", nargs="*", type=Path, help="indexes like today-kinds.tsv")
    arguments = parser.parse_args()
    real, written = kinds.real(arguments.corpora), kinds.model_written()

    results: Results = defaultdict(list)
    for fold in range(FOLDS):
        held = {each.family for each in real if zlib.crc32(each.family.encode()) % FOLDS == fold}
        rest = [each for each in real if each.family not in held]
        weights = kinds.fit(rest + [each for each in written if each.family not in held], rest)
        for name, message in trials([each for each in real if each.family in held]):
            results[name].append(kinds_of(message, weights))
    show("Senders held out", results)

    unbiased = kinds.fit(written, real)
    for title, examples, weights in [
        ("All real wording held out", real, unbiased),
        *((it.name, kinds.examples_in(kinds.labelled(it)), None) for it in arguments.unseen),
    ]:
        results = defaultdict(list)
        for name, message in trials(examples):
            results[name].append(kinds_of(message, weights))
        show(title, results)
    with mock.patch("imapsort.learn.kind._built_in", return_value=unbiased):
        filing(real)


if __name__ == "__main__":
    main()
