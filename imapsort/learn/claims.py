"""Trust that only this mailbox can give: for a thread, a list, a bounce, a relay or an oddity."""

from collections.abc import Iterator

from imapsort.learn.calibration import FEW
from imapsort.learn.classifiers import Ties
from imapsort.learn.history import History, Past
from imapsort.learn.speaker.facts import Fact, SpeakerFacts, Topic
from imapsort.learn.speaker.observation import resender_of
from imapsort.learn.speaker.places import home_of, host_named
from imapsort.mail.message import Authenticity, Message

# In log odds. No corpus has a Sent folder to fit these on.
_REPLIES_TO_USER = -6.0
_WROTE_TO_DOMAIN = -3.0
UNEARNED = 1.4  # the least score of mail with an unearned claim: a close call at any caution


def of_ties(message: Message, ties: Ties) -> Iterator[tuple[str, float]]:
    """Each reason that the user's own mail gives, and its weight."""
    if message.authenticity is not Authenticity.FORGED:
        if ties.replies_to_user:
            yield "a reply in a thread that you wrote in", _REPLIES_TO_USER
        if ties.wrote_to_domain and not (home := home_of(message)).is_open:
            yield f"you have written to someone at {home.site}", _WROTE_TO_DOMAIN


def unexcused(fact: Fact, past: Past, ties: Ties, history: History, goods: int) -> float:
    """The share of a fact's weight for spam that this mailbox leaves it.

    What is usual in its good mail, as forgery is behind a forwarder, is no sign.
    """
    if fact.topic is Topic.AUDIENCE and _is_in_kept_company(past, ties):
        return 0.0
    if fact.topic is Topic.REPLIES and past.is_on_kept_list:
        return 0.0
    return (1 - history.good_mail_with(fact) / (goods + FEW)) ** 4


def unearned(
    message: Message, facts: SpeakerFacts, past: Past, ties: Ties, history: History
) -> str:
    """Why mail that borrows a trusted form is a close call however it is worded, or ""."""
    if ties.bounces_unsent_mail:
        return "a delivery report on mail that you never sent"
    if Fact.OWN_LIST in facts and not _is_in_kept_company(past, ties):
        return "from a list whose posts you have never kept"
    if Fact.SERVICE not in facts and Fact.WELL_KNOWN not in facts:
        return ""
    host = resender_of(message)
    if (
        host
        and (Fact.SERVICE in facts or host_named(host).is_hosted)
        and not history.knows_resender(host)
    ):
        return f"passed on to you by {host}, which has never brought you good mail"
    return ""


def _is_in_kept_company(past: Past, ties: Ties) -> bool:
    return past.has_kept_origin or past.answers_kept_mail or ties.replies_to_user
