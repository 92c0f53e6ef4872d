"""`file_into`, on a real server."""

import pytest

from imapsort.demo.samples import GOOD, compose
from tests.engine.every_move import news
from tests.support import mail, shop
from tests.support.mailbox import SEEN, message_id


def other_mail():
    return compose(GOOD[0], mail.chance)


def where_it_goes(sorter, raw):
    sorter.mailbox.deliver(raw)
    sorter.run()
    return sorter.mailbox.folder_of(raw)


@pytest.mark.parametrize("server", ["move", "neither", "cyrus"], indirect=True)
def test_what_clearly_belongs_is_filed_unread_and_teaches_nothing(mailbox, filer):
    letter, other, offer = mailbox.deliver_all([news(), other_mail(), mail.spam()])
    examples = filer.examples()
    assert "would file 1" in filer.run("--dry-run").out

    (report,) = filer.json("run")
    assert (len(report["filed"]), len(report["moved"])) == (1, 1)
    assert (message_id(letter), "News", []) in mailbox.snapshot()
    assert [mailbox.folder_of(each) for each in (other, offer)] == ["INBOX", "Junk"]
    assert filer.json("explain", filer.id_of(letter))[0]["folder"] == mailbox.path("News")
    assert "filed 1" in filer.ok("status").out

    mailbox.mark(letter, SEEN)
    mailbox.delete(other)
    filer.days_ahead = 8
    filer.run()
    assert filer.examples() == examples
    with filer.state() as state:
        placed, _ = state.examples.placed({mailbox.path("News"): "News"})
    assert sum(each.folder == "News" for each in placed) == 12


@pytest.mark.parametrize("way", ["drag", "undo"])
def test_mail_that_comes_back_stays_and_corrects_the_next(mailbox, filer, way):
    letter = news()
    assert where_it_goes(filer, letter) == "News"
    if way == "drag":
        mailbox.drag(letter, to="INBOX")
    else:
        filer.ok("undo", filer.id_of(letter))

    assert where_it_goes(filer, news()) == "INBOX"
    assert mailbox.folder_of(letter) == "INBOX"


@pytest.mark.parametrize("seen_first", [True, False])
def test_five_drags_start_a_new_folder(mailbox, sorter, seen_first):
    mailbox.create("Birds")
    sorter.configure(file_into=["Birds"])
    sorter.run()
    letters = mailbox.deliver_all(news(5))
    if seen_first:
        sorter.run()
    for each in letters:
        mailbox.drag(each, to="Birds")

    assert [where_it_goes(sorter, each) for each in (news(), other_mail())] == ["Birds", "INBOX"]


def test_mixed_newsletters_start_a_folder_that_takes_no_notice(mailbox, sorter):
    mailbox.create("Newsletters")
    sorter.configure(file_into=["Newsletters"])
    sorter.run()
    for offer, name in zip(shop.OFFERS, "abcde", strict=False):
        issue = mailbox.deliver(shop.sent(*offer, sender=f"news@{name}.example"))
        mailbox.drag(issue, to="Newsletters")

    later = shop.sent(*shop.OFFERS[5]), shop.sent(*shop.NOTICES[0], sender="news@a.example")
    assert [where_it_goes(sorter, each) for each in later] == ["Newsletters", "INBOX"]
    assert "where you put mailings" in sorter.ok("explain", sorter.id_of(later[0])).out


def test_a_renamed_folder_is_followed(mailbox, filer):
    ours = news()
    where_it_goes(filer, ours)
    mailbox.rename("News", to="Nature")
    letter = mailbox.deliver(news())

    assert filer.run("-v").err == ""
    assert (mailbox.folder_of(letter), filer.label(ours)) == ("Nature", None)
    assert filer.json("explain", filer.id_of(ours))[0]["folder"] == "Nature"
    assert where_it_goes(filer, news()) == "Nature"


def test_a_folder_is_followed_though_it_was_emptied(mailbox, filer):
    mailbox.purge("News")
    filer.run()

    mailbox.rename("News", to="Nature")

    assert where_it_goes(filer, news()) == "Nature"


@pytest.mark.parametrize("name", ["Absent", "Junk", "Trash", "Sent", "Drafts", "INBOX"])
def test_a_wrong_name_is_an_error_that_stops_no_sorting(mailbox, filer, name):
    mailbox.create("Drafts")
    filer.configure(file_into=[name, "News"])
    letter, offer = mailbox.deliver_all([news(), mail.spam()])

    assert f"`file_into` names '{name}'" in filer("run").err
    assert [mailbox.folder_of(each) for each in (letter, offer)] == ["News", "Junk"]
    assert name in filer("status").out
    assert name in filer("doctor").out


def test_mail_that_a_server_rule_has_copied_is_not_doubled(mailbox, filer):
    letter = mailbox.deliver(mailbox.deliver(news(), "News"))

    filer.run()

    assert mailbox.folders_of(letter) == ["INBOX", "News"]


def test_shadow_and_the_digest_tell_of_it(mailbox, filer):
    filer.configure(mode="shadow")

    assert where_it_goes(filer, news()) == "INBOX"
    assert filer.json("log")[-1]["action"] == "would have filed"
    assert "letter@birds" in filer.ok("digest").out


def test_backtest_says_how_well_each_folder_could_be_filed(mailbox, untrained):
    mailbox.create("Vögel")
    for days in range(40, 0, -1):
        mailbox.deliver(news(), "Vögel", [SEEN], days)
        mailbox.deliver(other_mail(), flags=[SEEN], days_ago=days)

    found = untrained.json("backtest")[0]["folders"]["Vögel"]

    assert found["right"] == found["filed"] > found["tested"] / 2
