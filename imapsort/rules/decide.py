"""The one decision: whether a message is junked, set aside, filed or left. Nothing else junks."""

import enum
import math
from typing import TYPE_CHECKING, NamedTuple

from imapsort.learn.classifiers import Kind, Kinds, Label, Opinion, Thresholds
from imapsort.learn.examples import Basis
from imapsort.mail.message import Authenticity
from imapsort.rules.drags import Wish
from imapsort.rules.facts import By, Mark, Place, Record
from imapsort.rules.labels import label_of
from imapsort.rules.moves import Action, Arrival
from imapsort.rules.senders import Standing

if TYPE_CHECKING:  # most passes read no mail
    from imapsort.learn.speaker.impostors import Impostor

BLOCKED = "the sender is on the block list"
ENDED = "you have junked this sender's mailings"
FOLLOWS = "you have junked a letter from this sender, or in this thread"
COPIES = "it nearly copies a message that you junked"
ON_THE_USERS_WORD = (BLOCKED, ENDED, FOLLOWS, COPIES)  # junked whatever the score
MAILING = "a mailing"

# What it costs to lose a good message of each kind. The limit for Junk rises with it.
_COSTS = Kinds(letter=1.0, notice=1.0, post=0.7, mailing=0.7)


class Filing(NamedTuple):
    folder: str
    reason: str


class Assessment(NamedTuple):
    """All that is known of a message's speaker, kind and chance of spam."""

    opinion: Opinion
    thresholds: Thresholds
    standing: Standing = Standing.STRANGER
    impostor: "Impostor | None" = None
    kept: int = 0  # good messages from its speaker
    always_kept: bool = False  # the speaker is a regular, none of whose mail was junked
    wish: Wish = Wish.NONE  # where the user wants its speaker's mailings
    follows_junked: bool = False  # the user junked this stranger's mail of its kind, or its thread
    copies_junked: bool = False  # it is a near-copy of mail that the user junked
    wrongly_junked: bool = False  # it would be, if the provider had put it in Junk
    filing: Filing | None = None  # the folder of `file_into` where it surely belongs

    @property
    def limit(self) -> float:
        """The score above which mail of its kind is spam."""
        costs = zip(self.opinion.kinds, _COSTS, strict=True)
        return self.thresholds.junk + math.log(sum(chance * cost for chance, cost in costs))

    @property
    def scores_as_spam(self) -> bool:
        return self.opinion.score > self.limit


class Case(NamedTuple):
    """A message to decide on. It has no `arrival` if nothing is to be moved, as in `explain`."""

    record: Record
    subject: str
    assessment: Assessment
    arrival: Arrival | None = None


class Policy(NamedTuple):
    """The account's settings, with folders by their wire names."""

    junk: str = "Junk"
    unsure: str | None = None
    rescue_to: str | None = None
    mailings: str | None = None


class Decision(NamedTuple):
    action: Action | None  # None: it stays
    folder: str
    reason: str


class _As(enum.Enum):
    SPAM = enum.auto()
    UNSURE = enum.auto()
    GOOD = enum.auto()


def decide(case: Case, policy: Policy, *, is_braking: bool = False) -> Decision:
    """Where the message goes. While the self-check `is_braking`, nothing moves on its score."""
    facts = case.record.facts
    if policy.rescue_to and [step[:2] for step in facts.steps] == [(Place.JUNK, By.NOBODY)]:
        return _out_of_junk(case, policy)
    if not facts.may_be_moved or (case.arrival and facts.place is not Place.INBOX):
        return _stay("it has been in Junk or been moved before, so it is never moved again")
    taken, reason = _table(case, policy, is_braking)
    if taken is _As.SPAM:
        return Decision(Action.MOVED, policy.junk, reason)
    if taken is _As.GOOD:
        return _filed(case, policy) or _stay(reason)
    if policy.unsure:
        return Decision(Action.SET_ASIDE, policy.unsure, reason)
    return Decision(Action.WARNED if case.assessment.impostor else None, "", reason)


def _table(case: Case, policy: Policy, is_braking: bool) -> tuple[_As, str]:
    """The first row that fits decides."""
    found = case.assessment
    opinion, kinds, is_ended = found.opinion, found.opinion.kinds, found.wish is Wish.ENDED
    if _was_given_as_good(case.record):
        return _As.GOOD, "you gave it as good mail"
    if found.standing is Standing.BLOCKED:
        return _As.SPAM, BLOCKED
    if found.standing is Standing.ALLOWED:
        return _As.GOOD, f"the sender is {found.standing}"
    if case.arrival and case.arrival.not_junk_keyword:
        return _As.GOOD, "it is marked as not junk"
    if found.impostor:
        return _as_impostor(found, found.impostor, policy, is_braking), found.impostor.reason
    if is_ended and kinds.is_surely_mailing:
        return _As.SPAM, ENDED
    if found.standing.protected:
        return _As.GOOD, f"the sender is {found.standing}"
    if found.follows_junked:
        return _As.SPAM, FOLLOWS
    if found.copies_junked:
        # The code that the user asks for copies the one that they did not.
        is_real = kinds.likeliest is Kind.NOTICE and (found.wrongly_junked or found.kept > 0)
        return _As.UNSURE if is_real else _As.SPAM, COPIES
    if found.scores_as_spam and not is_braking and not _is_credible(case):
        return _As.SPAM, _why(found, "scored as spam")
    if is_ended and kinds.may_be_mailing:
        return _As.UNSURE, f"{ENDED}, and this may be one"
    if found.standing.forged and not found.kept and kinds.likeliest is not Kind.POST:
        return _As.UNSURE, f"the sender is {found.standing}"
    if opinion.score <= min(found.thresholds.unsure, found.limit):
        return _As.GOOD, _why(found, "scored as good mail")
    if is_braking:
        return _As.GOOD, "the self-check holds the sorter back"
    return _As.UNSURE, _why(found, "a close call")


def _as_impostor(found: Assessment, impostor: "Impostor", policy: Policy, is_braking: bool) -> _As:
    """A possible namesake is set aside. Only plain spam, with nowhere else to go, is junked."""
    is_plain = found.opinion.built_in > found.limit and not policy.unsure
    is_spam = found.scores_as_spam and not is_braking and (is_plain or not impostor.may_be_namesake)
    return _As.SPAM if impostor.is_sure or is_spam else _As.UNSURE


def _is_credible(case: Case) -> bool:
    """Whether it is a real sender's letter or notice, which only learned wording calls spam."""
    opinion, authenticity = case.assessment.opinion, case.record.authenticity
    if authenticity is Authenticity.FORGED or opinion.built_in >= 0:
        return False
    is_real = authenticity is Authenticity.AUTHENTIC or case.assessment.kept > 0
    is_notice = opinion.kinds.likeliest is Kind.NOTICE and bool(case.record.sender)
    return is_notice or (is_real and not opinion.kinds.is_surely_mailing)


def _filed(case: Case, policy: Policy) -> Decision | None:
    """Good mail's folder: by `file_into` where that is sure, or else by `mailings`."""
    found, kinds = case.assessment, case.assessment.opinion.kinds
    if case.arrival and case.arrival.has_kept_copy:
        return None
    if found.filing:
        return Decision(Action.FILED, *found.filing)
    goes = {
        # From someone whom the user writes to, it may be a newsletter that they have passed on.
        Wish.NONE: kinds.is_surely_mailing and found.standing is not Standing.CORRESPONDENT,
        Wish.FOLDER: kinds.is_surely_mailing,
        Wish.FOLDER_IF_LIKELY: kinds.may_be_mailing,
    }
    if policy.mailings and goes.get(found.wish):
        return Decision(Action.FILED, policy.mailings, MAILING)
    return None


def _out_of_junk(case: Case, policy: Policy) -> Decision:
    """Where new mail goes that the provider put in Junk, with `rescue` on."""
    found, opinion = case.assessment, case.assessment.opinion
    taken, _ = _table(case, policy, is_braking=False)
    if taken is _As.SPAM or found.impostor:
        return _stay("your provider put it in Junk")
    # A hijacked account's good history lowers its score, so the built-in witness is asked too.
    looks_good = max(opinion.score, opinion.built_in) <= found.thresholds.unsure
    is_known = Mark.PROTECTED_SENDER in case.record.facts.marks
    is_authentic = case.record.authenticity is Authenticity.AUTHENTIC
    if policy.rescue_to and is_known and is_authentic and looks_good:
        return Decision(Action.RESCUED, policy.rescue_to, f"the sender is {found.standing}")
    if policy.unsure and found.wrongly_junked:
        reason = f"your provider put it in Junk, but it looks like a real {opinion.kinds.likeliest}"
        return Decision(Action.SET_ASIDE, policy.unsure, reason)
    return _stay("your provider put it in Junk")


def _stay(reason: str) -> Decision:
    return Decision(None, "", reason)


def _was_given_as_good(record: Record) -> bool:
    labelled = label_of(record.facts) if record.facts.imported else None
    return bool(labelled and labelled.label is Label.HAM and labelled.basis is Basis.IMPORTED)


def _why(found: Assessment, otherwise: str) -> str:
    forgery = [f"the sender is {found.standing}"] if found.standing.forged else []
    return "; ".join([*forgery, *found.opinion.reasons]) or otherwise
