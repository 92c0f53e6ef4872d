"""A drag is the user's word on mail like it, whatever the weight of the older examples."""

from typing import NamedTuple

import numpy as np

from imapsort.learn.filing.measures import Comparison
from imapsort.learn.filing.memory import STAY_NUMBER
from imapsort.learn.filing.terms import Numbers

_ENOUGH = 4  # drags to one folder: in a row for one origin, or of as many origins' mailings
_NEARLY = 0.7  # of the similarity of the mail that a drag would overrule
_AS_USUAL = 0.8  # of the similarity that the dragged messages have to each other
_SIMILAR = 0.3  # the least similarity for another origin's drag to count
_MOSTLY = 0.6
_LATEST = 200  # mailings that say where mailings go


class Precedent(NamedTuple):
    folder: int
    is_binding: bool  # if not, it only keeps the message out of other folders


def of_alike(comparison: Comparison, likeliest: int) -> Precedent | None:
    """Where the user last dragged mail like the message."""
    rows = _alike(comparison, likeliest)
    alike, similarities = comparison.examples.take(rows), comparison.similarities[rows]
    folders, (drags,) = alike["folder"], alike["dragged"].nonzero()
    if not len(drags):
        return None
    folder = int(folders[drags[-1]])
    # The latest drags in a row to that folder, and the folders that held such mail otherwise.
    run = drags[drags > drags[folders[drags] != folder].max(initial=-1)]
    before = set(np.delete(folders, run).tolist())
    # Mail that goes now here and now there, as a colleague's does, is left to the network.
    corrected = alike["corrects"][run].any() and len(before - {STAY_NUMBER, folder}) <= 1
    started = len(run) >= _ENOUGH and (folder not in before or len(before) == 1)
    # Drags of a shop's receipts, all very similar, start nothing for its sign-in codes.
    usual = alike["nearest"][run[1:]].min(initial=similarities.max())
    is_nearest = np.sort(similarities[run])[-2:].min() >= _AS_USUAL * usual
    return Precedent(folder, bool(corrected or (started and is_nearest)))


def of_mailings(comparison: Comparison) -> int:
    """The folder for mailings at large, or STAY_NUMBER if there is none or this origin has another.

    It holds mostly mailings, and most origins whose mailings the user moved last went there.
    """
    examples, kin = comparison.examples, comparison.kin
    is_moved = examples["dragged"] | (examples["folder"] != STAY_NUMBER)
    own = examples["folder"][kin[is_moved[kin]]]
    if len(kin) and not len(own):  # left in INBOX so far, which only drags that were seen overrule
        is_moved = examples["dragged"]
    moved = examples.take(np.flatnonzero(is_moved & (examples["mailing"] > 0.5))[-_LATEST:])
    homes = dict(zip(moved["origin"].tolist(), moved["folder"].tolist(), strict=True))
    counts = np.bincount(list(homes.values()), minlength=1)
    folder = int(counts.argmax())
    if counts[folder] < max(_ENOUGH, _MOSTLY * len(homes)) or (own[-1:] != folder).any():
        return STAY_NUMBER
    is_for_mailings = examples["mailing"][examples["folder"] == folder].mean() > _MOSTLY
    return folder if is_for_mailings else STAY_NUMBER


def _alike(comparison: Comparison, likeliest: int) -> Numbers:
    """The rows of the examples whose drags speak for the message."""
    kin, similarities = comparison.kin, comparison.similarities
    own = comparison.examples.take(kin)
    if own["dragged"].all():  # the origin is new, so near copies from others count too
        least = max(_SIMILAR, _NEARLY * np.delete(similarities, kin).max(initial=0))
        (others,) = ((similarities >= least) & comparison.examples["dragged"]).nonzero()
        if len(kin):  # they may add to the origin's own last drag, but never overrule it
            others = others[comparison.examples["folder"][others] == own["folder"][-1]]
        return np.union1d(kin, others)
    # A drag must be nearly as similar as much of the origin's mail that it would overrule.
    settled = np.sort(similarities[kin[own["folder"] == likeliest]])
    return kin[similarities[kin] >= (_NEARLY * settled[len(settled) // 4] if len(settled) else 0)]
