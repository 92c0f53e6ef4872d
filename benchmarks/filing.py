"""The filing protocol, beside naive Bayes and a linear SVM. Prints Markdown tables."""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks.report import heading, row
from imapsort.learn.filing import trial
from imapsort.learn.filing.filer import Filer
from imapsort.learn.filing.memory import CAPACITY
from imapsort.learn.filing.placed import STAY, Placed
from training import filing

REFIT_EVERY = 10
FADING = 500  # messages, over which the SVM's weight for an example falls towards a fifth

Mailbox = Sequence[Placed]


def baseline(mail: Mailbox, is_svm: bool) -> Iterator[tuple[float, bool]]:
    """For each counted message, the lead of the first choice and whether it was right."""
    messages, folders = [each.message for each in mail], np.array([each.folder for each in mail])
    addresses = CountVectorizer(token_pattern=r"[^\s,<>]+")
    fields = [
        CountVectorizer().fit_transform(f"{m.subject} {m.text}" for m in messages),
        CountVectorizer().fit_transform(m.subject for m in messages),
        addresses.fit_transform(m.sender for m in messages),
        addresses.fit_transform(f"{m.header('to')} {m.header('cc')}" for m in messages),
    ]
    for known in range(len(mail) // 3, len(mail), REFIT_EVERY):
        parts = [field[: known + REFIT_EVERY] for field in fields]
        if is_svm:
            parts = [TfidfTransformer(sublinear_tf=True).fit(p[:known]).transform(p) for p in parts]
            rows = normalize(hstack([2 * parts[0], *parts[1:]], "csr"))
            recency = 0.2 + np.exp((np.arange(known) - known) / FADING)
            model = LinearSVC(tol=0.01, random_state=0).fit(rows[:known], folders[:known], recency)
            scores = model.decision_function(rows[known:])
            scores = scores if scores.ndim == 2 else np.column_stack([-scores, scores])
        else:
            rows = hstack(parts, "csr")
            model = MultinomialNB().fit(rows[:known], folders[:known])
            scores = model.predict_joint_log_proba(rows[known:])
        leads = np.diff(np.sort(scores)[:, -2:])[:, 0]
        right = model.classes_[scores.argmax(1)] == folders[known:][:REFIT_EVERY]
        yield from zip(leads, right, strict=True)


def with_hindsight(results: Sequence[tuple[float, bool]]) -> str:
    """First choices right, and the most that any threshold files with 95% right."""
    right = np.array([is_right for _, is_right in sorted(results, key=lambda r: -r[0])])
    filed = np.arange(1, len(right) + 1)
    most = filed[right.cumsum() >= 0.95 * filed].max(initial=0)
    return f"{right.mean():.1%}; {most / len(right):.0%} with hindsight"


def described(outcomes: Sequence[trial.Outcome]) -> str:
    found = trial.summarize(outcomes)
    return (
        f"{found.first_choice_right / found.counted:.1%}; {found.filed / found.counted:.1%} "
        f"filed, {found.filed_right / (found.filed or 1):.1%} right"
    )


def in_use(filer: Filer, mail: Mailbox) -> Iterator[trial.Outcome]:
    """Built from the first third. Then it sees only the drags that put mail where it belongs."""
    filer.update(past := mail[: len(mail) // 3])
    yield from [(None, STAY)] * len(past)
    for each in mail[len(past) :]:
        [choice] = filer.choose([each.message])
        if not (choice.sure and choice.folder == each.folder):
            filer.update([replace(each, dragged=choice.sure or each.folder != STAY)])
        yield choice, each.folder


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def costs(mailboxes: Sequence[Mailbox]) -> None:
    pooled = [
        replace(each, key=b"%d %s" % (number, each.key), arrived=each.arrived / len(mail))
        for number, mail in enumerate(mailboxes)
        for each in mail
    ][-CAPACITY:]
    filer, messages = Filer(), [each.message for each in pooled[::8]]
    heading(f"{len(pooled):,} examples, {len({each.folder for each in pooled})} folders", "Cost")
    row("Building", f"{cpu_seconds(lambda: filer.update(pooled)):.1f} s")
    row("Stored", f"{len(dumped := filer.dump()) / 1e6:.1f} MB")
    for title, times, work in [
        ("Loading, and choosing for one", 1, lambda: Filer.restore(dumped).choose(messages[:1])),
        ("Choosing, each in a batch", len(messages), lambda: filer.choose(messages)),
        ("Learning one, and dumping", 1, lambda: (filer.update(pooled[:1]), filer.dump())),
    ]:
        row(title, f"{min(cpu_seconds(work) for _ in range(3)) * 1000 / times:.2g} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mailboxes", nargs="+", type=Path, help="folders, each with an index.tsv")
    parser.add_argument("--only", choices=["imapsort", "baselines", "costs"])
    arguments = parser.parse_args()
    mailboxes = [filing.load(folder) for folder in arguments.mailboxes]

    if arguments.only != "costs":
        heading("First choice right", *(folder.name for folder in arguments.mailboxes))
    if arguments.only in (None, "baselines"):
        for title, is_svm in (("Multinomial Bayes", False), ("Linear SVM", True)):
            row(title, *(with_hindsight(list(baseline(mail, is_svm))) for mail in mailboxes))
    if arguments.only in (None, "imapsort"):
        cases = [filing.cases(mail) for mail in mailboxes]
        # Each mailbox starts from weights fitted to the others, or alone from the built-in ones.
        others = [[it for each in cases if each is not own for it in each] for own in cases]
        starts = [filing.fit(each) if each else None for each in others]
        for title, protocol in (("imapsort", trial.online), ("imapsort, in use", in_use)):
            runs = map(protocol, map(Filer, starts), mailboxes)
            row(title, *(described(list(outcomes)) for outcomes in runs))
    if arguments.only in (None, "costs"):
        costs(mailboxes)


if __name__ == "__main__":
    main()
