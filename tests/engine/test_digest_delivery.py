"""When a digest comes, to whom, and what becomes of the older ones."""

import contextlib
import re
import time
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from imapsort.config.settings import Account
from imapsort.engine.digest import is_due
from tests.engine.test_digest import digests, text_of
from tests.engine.test_interruptions import cut_at
from tests.support.gmail import Gmail
from tests.support.mail import ham, spam
from tests.support.mailbox import DAY, DELETED, FLAGGED, SEEN, Mailbox
from tests.support.prepared import copy_of
from tests.support.proxy import CutError, Proxy, is_tagged, refusing
from tests.support.sorter import account_settings

# Its clocks went forward on 30 March 2025, and back on 26 October.
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", BERLIN.key)
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def daily(untrained):
    untrained.configure(digest="daily", block="ads.example")
    untrained.run()
    return untrained


def next_day(sorter, subject="An offer"):
    """A day passes, and brings something to tell."""
    sorter.days_ahead += 1
    sorter.mailbox.deliver(spam(sender="a@ads.example", subject=subject))
    return sorter("run")


def deliveries(start, passes_every, days, at, every=DAY):
    account = Account("a", "h", "u", Path(), Path(), digest_every=every, digest_at=at)
    made = [first := datetime(*start, tzinfo=BERLIN).timestamp()]
    for now in range(int(first), int(first) + days * DAY, passes_every):
        made += [now] * is_due(account, made[-1], now)
    return [f"{datetime.fromtimestamp(each, BERLIN):%d %H:%M}" for each in made[1:]]


@pytest.mark.usefixtures("in_berlin")
@pytest.mark.parametrize(
    ("start", "passes_every", "at", "expected"),
    [
        ((2025, 3, 28, 9), 600, 7, ["29 07:00", "30 07:00", "31 07:00"]),
        ((2025, 3, 29, 1), 600, 2.5, ["29 02:30", "30 03:00", "31 02:30"]),
        ((2025, 10, 25, 1), 600, 2.5, ["25 02:30", "26 02:30", "27 02:30"]),
        ((2025, 6, 1, 9), 5 * 3600, 7, ["02 10:00", "03 11:00", "04 07:00"]),
        ((2025, 6, 1, 6), DAY, 7, ["02 06:00", "03 06:00"]),
        ((2025, 6, 1, 9), 600, 0, ["02 00:00", "03 00:00", "04 00:00"]),
    ],
)
def test_digest_at_brings_one_a_day_by_the_wall_clock(start, passes_every, at, expected):
    assert deliveries(start, passes_every, 3, int(at * 3600)) == expected


@pytest.mark.usefixtures("in_berlin")
def test_a_weekly_one_keeps_its_day_and_hour():
    assert deliveries((2025, 3, 24, 9), 3600, 15, 7 * 3600, 7 * DAY) == ["31 07:00", "07 07:00"]


@pytest.mark.parametrize("server", ["move", "neither", "cyrus"], indirect=True)
def test_a_new_one_moves_the_older_to_trash_unless_flagged_or_brought_back(mailbox, daily):
    doomed = mailbox.deliver(ham(), flags=[DELETED])
    next_day(daily, "First")
    (first,) = digests(mailbox)
    mailbox.mark(first, FLAGGED)
    next_day(daily, "Second")
    second = digests(mailbox)[-1]
    next_day(daily, "Third")
    assert [mailbox.folder_of(each) for each in (first, second)] == ["INBOX", "Trash"]

    mailbox.drag(second, to="INBOX")
    next_day(daily, "Fourth")

    assert [mailbox.folder_of(each) for each in (first, second)] == ["INBOX", "INBOX"]
    assert ["Third" in text_of(each) for each in digests(mailbox, "Trash")] == [True]
    assert mailbox.contents("INBOX")[1][0] in doomed


def test_an_imitation_is_never_moved_to_trash(mailbox, daily):
    next_day(daily)
    (digest,) = digests(mailbox)
    mailbox.delete(digest)
    mailbox.deliver(b"Received: by mx.home.example id 1\r\n" + digest, flags=[SEEN])

    next_day(daily)

    assert mailbox.folders_of(digest) == ["INBOX"]


@pytest.mark.parametrize("hindrance", ["no trash", "shadow", "refused"])
def test_older_ones_stay_where_they_may_not_be_moved(mailbox, daily, proxy, hindrance):
    if hindrance == "no trash":
        daily.configure(ignore="Trash")
    elif hindrance == "shadow":
        daily.configure(mode="shadow")
    else:
        proxy.on_command = refusing("UID MOVE .*Trash", "TAG NO [NOPERM] Not there")

    first, second = next_day(daily), next_day(daily)

    assert (first.code, second.code, len(digests(mailbox))) == (0, 0, 2)
    assert ("Older digests stay in INBOX" in second.err) == (hindrance == "refused")


def test_what_needs_a_look_is_repeated_until_a_digest_is_read(mailbox, sorter):
    sorter.configure(digest="daily", block="ads.example")
    sorter.run()
    sorter.days_ahead = 0.5
    _, fetched = mailbox.deliver_all([ham(subject="Lost minutes"), ham(subject="Fetched")], "Junk")
    sorter.days_ahead = 0
    next_day(sorter, "Plain spam")
    mailbox.drag(fetched, to="INBOX")
    next_day(sorter)
    next_day(sorter)
    (digest,) = digests(mailbox)
    told = [each in text_of(digest) for each in ("Lost minutes", "Fetched", "Plain spam")]
    assert told == [True, False, False]

    mailbox.mark(digest, SEEN)
    next_day(sorter)

    assert "Lost minutes" not in text_of(*digests(mailbox))


@pytest.mark.usefixtures("unsure")
def test_what_waits_in_the_unsure_folder_is_told_until_it_leaves(mailbox, sorter):
    sorter.configure(digest="daily")
    sorter.run()
    sorter.days_ahead = 1
    waits, deleted = mailbox.deliver_all([spam(subject="Cash waits"), spam(subject="Cash gone")])
    sorter.run()
    mailbox.mark(*digests(mailbox), SEEN)
    mailbox.delete(deleted)
    sorter.days_ahead = 2
    sorter.run()
    text = text_of(*digests(mailbox))
    assert text.startswith("1 message to check")
    assert "Cash waits" in text.partition("Still waiting in Maybe")[2]

    mailbox.drag(waits, to="Trash")
    sorter.run()

    assert sorter.json("digest")[0]["waiting"] == []


@pytest.mark.parametrize("server", ["move", "uidplus"], indirect=True)
def test_a_cut_at_any_write_leaves_one_in_inbox_and_one_in_trash(daily, proxy, tmp_path):
    next_day(daily)
    daily.days_ahead += 0.5
    daily.mailbox.deliver(spam(sender="a@ads.example"))
    daily.run()
    daily.run()
    with copy_of(daily, tmp_path / "unbroken") as sorter:
        sorter.days_ahead = 2
        proxy.commands.clear()
        sorter.run()
        commands = list(proxy.commands)
    writes = [
        at for at, it in enumerate(commands) if re.match("APPEND|UID (MOVE|COPY|STO|EXP)", it)
    ]
    assert len(writes) >= 2

    for step, when in [(each, when) for each in writes for when in ("before", "after")]:
        with copy_of(daily, tmp_path / f"{step}{when}") as sorter:
            sorter.days_ahead = 2
            cut_at(proxy, step, when)
            assert sorter("run").code == 1
            proxy.behave()
            sorter.run()
            assert [len(digests(sorter.mailbox, each)) for each in ("INBOX", "Trash")] == [1, 1]


def test_on_gmail_an_old_digest_in_all_mail_is_no_example(mailbox, daily, proxy):
    Gmail(proxy)
    next_day(daily)
    mailbox.mark(*digests(mailbox), SEEN)
    mailbox.drag(*digests(mailbox), to="Archive")

    next_day(daily)

    assert daily.examples()["ham"] == 0


@pytest.fixture
def carer(server, daily):
    """The mailbox of a second account, which gets the first one's digests and has its own."""
    with contextlib.closing(Mailbox(server)) as other:
        other.now = daily.mailbox.now
        keys = {"digest": "daily", "block": ["imapsort.invalid", "ads.example"]}
        daily.settings["accounts"].append(account_settings(other, "carer") | keys)
        daily.configure(digest_to="carer")
        daily.run()
        yield other


def test_digest_to_delivers_elsewhere_and_each_account_replaces_only_its_own(mailbox, daily, carer):
    carer.deliver(spam(sender="a@ads.example", subject="For the carer"), days_ago=-1)
    next_day(daily, "First for home")
    for each in digests(carer):
        carer.mark(each, SEEN)
    next_day(daily, "Second for home")
    daily.run()

    texts = sorted(map(text_of, digests(carer)), key=lambda each: "For the carer" in each)
    assert [("for home" in each, "For the carer" in each) for each in texts] == [
        (True, False),
        (False, True),
    ]
    assert ["First for home" in text_of(each) for each in digests(carer, "Trash")] == [True]
    assert digests(mailbox) == digests(carer, "Junk") == []
    assert daily.json("status")[1]["examples"]["ham"] == 0


def test_a_fault_of_the_recipient_stops_no_sorting_and_doubles_no_digest(server, daily, carer):
    def cut(command, response):
        if command.startswith("APPEND") and is_tagged(response):
            raise CutError
        return response

    with Proxy(server) as proxy:
        daily.settings["accounts"][1]["port"] = proxy.port
        daily.configure()
        proxy.on_response = cut
        outcome = next_day(daily)
        assert (outcome.code, "delivered to 'carer'" in outcome.err) == (0, True)

        proxy.behave()
        daily.run("--account", "home")
        daily.run()

    assert (len(digests(carer)), digests(carer, "Junk")) == (1, [])
