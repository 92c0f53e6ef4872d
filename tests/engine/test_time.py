"""New mail is told from old by the server's order, and silence is never taken for health."""

import re
import time
from email.utils import formatdate

import pytest

from imapsort.rules import newness
from imapsort.store.memos import Rescan
from tests.support.mail import ham, many, spam
from tests.support.mailbox import DAY, SEEN
from tests.support.proxy import refusing


def stamped(raw, days_ago):
    date = formatdate(time.time() - days_ago * DAY).encode()
    return re.sub(rb"\w{3}, \d\d \w{3} \d{4} [\d:]+ -0000", date, raw)


def moved(sorter):
    return len(sorter.json("run")[0]["moved"])


@pytest.mark.parametrize("days", [2 / 24, 3, 400, -2 / 24, -400])
def test_our_clock_may_be_wrong(mailbox, untrained, days):
    mailbox.now, untrained.days_ahead = mailbox.clock, days
    mailbox.fill()
    untrained.run()
    for _ in range(2):
        mailbox.deliver_all([spam(), ham()])

        assert moved(untrained) == 1


@pytest.mark.parametrize("hours", [5, 23])
def test_arrival_times_may_be_in_the_wrong_zone(mailbox, sorter, hours):
    mailbox.deliver(ham())
    sorter.run()
    mailbox.deliver(spam(), days_ago=hours / 24)

    assert moved(sorter) == 1


def test_one_message_from_the_future_makes_no_other_old(mailbox, sorter, proxy):
    mailbox.deliver(ham())
    proxy.on_response = lambda _, response: re.sub(r'(DATE "\d\d-\w+-)\d+', r"\g<1>2099", response)
    sorter.run()
    proxy.behave()
    mailbox.deliver(spam())

    assert moved(sorter) == 1


def test_migrated_mail_with_its_own_arrival_times_stays(mailbox, sorter):
    for days in range(30, 5, -5):
        mailbox.deliver(spam(), days_ago=days)

    assert "left 5 old messages alone" in sorter.run("-v").out


def test_a_crowd_of_migrated_mail_with_new_arrival_times_stays(mailbox, sorter):
    mailbox.deliver_all([stamped(spam(), 30 + days) for days in range(25)])
    offer = mailbox.deliver(spam())
    assert moved(sorter) == 1

    mailbox.deliver(stamped(spam(), 20))
    assert moved(sorter) == 0
    assert mailbox.folder_of(offer) == "Junk"


def test_a_crowd_that_was_held_up_for_a_day_is_new(mailbox, sorter):
    mailbox.deliver_all([stamped(spam(), 1) for _ in range(25)])

    assert moved(sorter) == 25


def test_old_stamps_mean_nothing_where_all_mail_has_them(mailbox, untrained):
    mailbox.deliver_all([stamped(ham(), 99) for _ in range(50)], flags=["\\Seen"])
    mailbox.deliver_all([stamped(spam(), 99) for _ in range(20)], "Junk")
    untrained.run()
    mailbox.deliver_all([stamped(spam(), 99) for _ in range(25)])

    assert moved(untrained) == 25


def test_an_upgrade_finds_out_that_all_mail_has_old_stamps(mailbox, untrained, monkeypatch):
    mailbox.deliver_all([stamped(ham(), 99) for _ in range(50)], flags=[SEEN])
    mailbox.deliver_all([stamped(spam(), 99) for _ in range(20)], "Junk")
    with monkeypatch.context() as patch:
        patch.setattr(newness, "is_stamped_earlier", lambda *_: False)  # format 1 had no such fact
        untrained.run()
    with untrained.state() as state:
        state.memos.rescan.put(Rescan(due=True))

    untrained.run()

    mailbox.deliver_all([stamped(spam(), 99) for _ in range(25)])

    assert moved(untrained) == 25


def test_mail_without_an_arrival_time_is_sorted_unless_plainly_old(mailbox, sorter, proxy):
    proxy.on_response = lambda _, response: re.sub(r' ?INTERNALDATE "[^"]*"', "", response)
    new, old = mailbox.deliver_all([stamped(spam(), 0), stamped(spam(), 30)])

    sorter.run()

    assert [mailbox.folder_of(each) for each in (new, old)] == ["Junk", "INBOX"]


def test_a_message_that_cannot_be_listed_stops_nothing_and_is_sorted_later(mailbox, sorter, proxy):
    offers = mailbox.deliver_all(many(spam, 3))
    proxy.on_command = refusing(r"UID FETCH 51\b", "TAG NO Some messages could not be FETCHed")
    assert moved(sorter) == 2
    proxy.behave()

    sorter.run()

    assert {mailbox.folder_of(each) for each in offers} == {"Junk"}


def test_status_fails_while_new_mail_keeps_being_skipped(mailbox, sorter):
    warnings = []
    for _ in range(4):
        mailbox.deliver(spam(), days_ago=20)
        warnings.append("keeps being skipped" in sorter.run().err)
    assert warnings == [False, False, True, False]
    assert sorter("status").code == 1

    mailbox.deliver(ham())
    sorter.run()
    assert sorter("status").code == 0


@pytest.mark.parametrize(
    ("every", "passes", "healthy_after", "stopped_after"),
    [(5 / 1440, 6, 0.5 / 24, 3 / 24), (1, 6, 1.5, 4), (0, 1, 1.5, 7), (6, 5, 5, 7)],
    ids=["five minutes", "daily", "no rhythm yet", "a week is never healthy"],
)
def test_status_fails_once_passes_have_stopped(sorter, every, passes, healthy_after, stopped_after):
    for number in range(passes):
        sorter.days_ahead = number * every
        sorter.run()
    last = sorter.days_ahead

    sorter.days_ahead = last + healthy_after
    assert sorter("status").code == 0
    sorter.days_ahead = last + stopped_after
    outcome = sorter("status")
    assert (outcome.code, "Sorting." in outcome.out) == (1, False)
    assert sorter.json("status")[0]["healthy"] is False


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("quiet_for", [None, 200], ids=["empty", "long quiet"])
def test_a_migration_in_several_passes_stays(mailbox, untrained, quiet_for, order):
    untrained.configure(block="ads.example")
    if quiet_for:
        mailbox.deliver(ham(), flags=[SEEN], days_ago=quiet_for)
    untrained.run()

    for batch in [(90, 80, 70), (69.9,), (69.8, 69.7), (50,), (49.9,), (20, 10)][::order]:
        for days in batch[::order]:
            mailbox.deliver(spam(sender="a@ads.example"), days_ago=days)
        assert moved(untrained) == 0

    mailbox.deliver(spam(sender="a@ads.example"))
    assert moved(untrained) == 1


def test_one_old_message_stays_in_a_mailbox_that_has_gone_quiet(mailbox, sorter):
    mailbox.deliver(ham())
    for sorter.days_ahead in range(12):
        sorter.run()
    mailbox.deliver(spam(), days_ago=5)

    assert moved(sorter) == 0


@pytest.mark.parametrize("idle_passes", [0, 10])
def test_our_clock_may_jump_and_jump_back(mailbox, sorter, idle_passes):
    mailbox.now = mailbox.clock
    for sorter.days_ahead in (0, 30, 30, 400, 10, 0, -30, 0):
        for _ in range(idle_passes):
            sorter.run()
        mailbox.deliver(spam())

        assert moved(sorter) == 1


def test_a_message_from_the_future_does_not_stop_a_clock_that_is_ahead(mailbox, sorter, proxy):
    mailbox.deliver(ham())
    proxy.on_response = lambda _, response: re.sub(r'(DATE "\d\d-\w+-)\d+', r"\g<1>2099", response)
    sorter.run()
    proxy.behave()
    mailbox.now, sorter.days_ahead = mailbox.clock, 30
    sorter.run()
    mailbox.deliver(spam())

    assert moved(sorter) == 1


@pytest.mark.parametrize("first_batch", [10, 80])
def test_read_mail_counts_towards_a_migration_with_new_arrival_times(
    mailbox, untrained, first_batch
):
    untrained.configure(block="ads.example")
    untrained.run()
    for number in (first_batch, 15):
        mailbox.deliver_all([stamped(ham(), 99) for _ in range(number)], flags=[SEEN])
        untrained.run()
    mailbox.deliver_all([stamped(spam(sender="a@ads.example"), 99) for _ in range(20)])

    assert moved(untrained) == 0


@pytest.mark.parametrize("comes_back", [False, True])
def test_our_digest_makes_no_mail_old_whose_arrival_times_are_days_behind(
    mailbox, sorter, comes_back
):
    sorter.configure(digest="daily")
    mailbox.now = lambda: mailbox.clock() + (sorter.days_ahead - 2) * DAY
    for sorter.days_ahead in (0, 1.1, 1.2, 1.3):
        mailbox.deliver(spam())
        assert moved(sorter) == 1

        mailbox.client.select_folder("INBOX")
        digests = mailbox.client.search(["FROM", "imapsort"])
        assert bool(digests) == (sorter.days_ahead > 1)
        if comes_back and digests:
            mailbox.client.copy(digests, "INBOX")
