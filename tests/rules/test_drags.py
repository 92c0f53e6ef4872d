import pytest

from imapsort.learn.classifiers import Kinds
from imapsort.learn.kind import as_subscribed
from imapsort.rules.drags import Drag, Wish, has_junked_writer, wish_of
from imapsort.rules.facts import Place
from tests.learn.made_up import message

KINDS = {"letter": Kinds(1, 0, 0, 0), "notice": Kinds(0, 1, 0, 0), "mailing": Kinds(0, 0, 0, 1)}
KINDS["doubtful"] = Kinds(0, 0.4, 0, 0.6)
MOVES = {
    "junked": (Place.INBOX, Place.JUNK, "Junk"),
    "rescued": (Place.JUNK, Place.INBOX, "INBOX"),
    "filed": (Place.INBOX, Place.KEPT, "Mailings"),
    "archived": (Place.INBOX, Place.KEPT, "Archive"),
    "unfiled": (Place.KEPT, Place.INBOX, "INBOX"),
}


def drags(history):
    """Such as "mailing:junked notice:rescued", oldest first."""
    pairs = [word.split(":") for word in reversed(history.split())]
    return [
        Drag(KINDS[kind], "Ann" if kind == "letter" else None, False, *MOVES[move])
        for kind, move in pairs
    ]


@pytest.mark.parametrize(
    ("history", "wish"),
    [
        ("mailing:junked", Wish.NONE),
        ("mailing:junked mailing:archived mailing:junked", Wish.ENDED),
        ("notice:junked notice:junked", Wish.NONE),
        ("mailing:junked mailing:junked notice:rescued", Wish.ENDED),
        ("mailing:junked mailing:junked mailing:rescued", Wish.NONE),
        ("mailing:unfiled mailing:filed", Wish.FOLDER),
        ("mailing:filed mailing:unfiled mailing:archived", Wish.INBOX),
        ("doubtful:filed", Wish.FOLDER_IF_LIKELY),
        ("mailing:filed notice:unfiled", Wish.FOLDER),
    ],
)
def test_the_last_drags_of_mailings_say_where_they_go(history, wish):
    assert wish_of(drags(history), "Mailings") is wish


@pytest.mark.parametrize(
    ("history", "name", "is_authentic", "follows"),
    [
        ("letter:junked", "Ann", False, True),
        ("letter:junked", "Bob", False, False),
        ("letter:junked", "Ann", True, False),
        ("letter:junked letter:rescued", "Ann", False, False),
        ("mailing:junked notice:junked", "Ann", False, False),
    ],
)
def test_a_further_letter_from_one_whose_letter_was_junked(history, name, is_authentic, follows):
    assert has_junked_writer(drags(history), name, is_authentic=is_authentic) == follows


def test_an_issue_on_a_platform_is_a_mailing_however_it_reads():
    issue = message(
        "", "", "ann@substack.com", list_id="<ann.substack.com>", list_unsubscribe="<x>"
    )

    assert as_subscribed(KINDS["notice"], issue).is_surely_mailing


def test_a_newsletter_that_reads_like_a_letter_is_a_mailing_and_a_notice_or_post_is_none():
    way_out = {"list_unsubscribe": "<mailto:out@a.example>"}
    post = message("", "", list_post="<mailto:all@a.example>", **way_out)

    assert as_subscribed(KINDS["letter"], message("", "", **way_out)).is_surely_mailing
    assert not as_subscribed(KINDS["notice"], message("", "", **way_out)).may_be_mailing
    assert not as_subscribed(KINDS["letter"], post).may_be_mailing
