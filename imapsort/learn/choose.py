"""Which labelled messages a model learns. One pure function, for a rebuild and for a pass."""

from collections.abc import Sequence
from typing import NamedTuple

from imapsort.learn.check import PLAINLY, Background, Check
from imapsort.learn.classifiers import Label
from imapsort.learn.examples import BULK, Basis, Example, LeftOut
from imapsort.learn.kind import as_subscribed
from imapsort.learn.likeness import Repeats

# The fewest messages and speakers in a bulk move: out of Junk, and into it.
_BULK = {Label.HAM: (BULK, BULK), Label.SPAM: (20, 5)}
_WORDINGS_IN_BULK = 3


class Chosen(NamedTuple):
    lessons: list[Example]  # to be learned
    left_out: dict[bytes, LeftOut]
    repeats: dict[Label, Repeats]  # with these examples counted


def choose(examples: Sequence[Example], background: Background) -> Chosen:
    """The examples to learn: repeats are capped, slips are taken back, and the rest is checked."""
    repeats = {label: Repeats(each.counts) for label, each in background.repeats.items()}
    varied: list[Example] = []
    repeated: list[Example] = []
    # The user's word is admitted before guesses, and new mail before old.
    for each in sorted(examples, key=lambda it: (it.basis is Basis.GUESS, -it.arrived, it.key)):
        (varied if repeats[each.label].admit(each.message) else repeated).append(each)
    lessons, left_out = [], {each.key: LeftOut.REPEAT for each in repeated}
    if not varied:
        return Chosen([], left_out, repeats)

    check = Check(varied, background)
    slips = _slips(check)
    for at, (each, reason) in enumerate(zip(varied, check.run(slips).reasons, strict=True)):
        if at in slips:
            left_out[each.key] = LeftOut.SLIP
            each = each._replace(label=each.guess or each.label, basis=Basis.GUESS)
        if reason:
            left_out.setdefault(each.key, reason)
        else:
            lessons.append(each)
    moves = {(Basis.VERDICT, varied[at].group) for at in slips}
    left_out |= {each.key: LeftOut.SLIP for each in repeated if (each.basis, each.group) in moves}
    return Chosen(lessons, left_out, repeats)


def _slips(check: Check) -> set[int]:
    """The indexes of drags, made in bulk, that the evidence without that move plainly contradicts.

    Fewer drags are verdicts however they score, since our own mistakes look like spam.
    """
    moves = [places for places in check.groups(Basis.VERDICT) if _is_bulk(check, places)]
    if not moves:
        return set()
    scores = check.run(set().union(*moves)).scores

    def was_wanted(at: int) -> bool:
        each, opinion = check.examples[at], check.opinions[at]
        is_mailing = as_subscribed(opinion.kinds, each.message).may_be_mailing
        return each.guess is Label.HAM and opinion.built_in < 0 and not is_mailing

    # A move is a slip if its `telling` drags are a bulk by themselves. Then all of it is taken
    # back if most of it is `wrong`, and otherwise only those.
    slips: set[int] = set()
    for places in moves:
        if check.examples[places[0]].label is Label.HAM:
            telling = wrong = [at for at in places if scores[at] > PLAINLY]
        else:  # opened spam looks good too, and people do end many mailings at once
            wrong = [at for at in places if scores[at] < -PLAINLY]
            telling = list(filter(was_wanted, wrong))
        if _is_bulk(check, telling):
            slips.update(places if len(wrong) > len(places) / 2 else telling)
    return slips


def _is_bulk(check: Check, places: Sequence[int]) -> bool:
    """Whether these drags are many, from many speakers, and not all worded alike."""
    if not places:
        return False
    messages, speakers = _BULK[check.examples[places[0]].label]
    by_speaker = {check.speakers[at] or at: check.examples[at].message for at in places}
    return (
        len(places) >= messages
        and len(by_speaker) >= speakers
        and sum(map(Repeats(most=0.5).admit, by_speaker.values())) >= _WORDINGS_IN_BULK
    )
