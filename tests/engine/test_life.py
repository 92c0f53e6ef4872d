"""The events of benchmarks/life, small and on made-up mail, and what each gesture means.

Each test of an event fails without its defence, as `python -m benchmarks.life.defences` shows.
"""

from functools import partial

import pytest

from benchmarks.life.catalogue import EVENTS
from imapsort.engine import rebuilds, trainer
from imapsort.learn.exam import Exam
from imapsort.learn.prior import Weights
from imapsort.mail.reader import read
from imapsort.rules.decide import ENDED
from imapsort.rules.facts import By, Facts, Place, Step
from imapsort.store.memos import Rescan
from tests.engine.every_move import CLOSE_CALL
from tests.support import servers
from tests.support.life import small_trials, varied
from tests.support.mail import ham, many, pitch, spam
from tests.support.mailbox import ANSWERED, FLAGGED, SEEN

ME = "you@home.example"
NOTES = "The minutes of our meeting are attached. Let me know if that time suits you."


@pytest.fixture(scope="module")
def trials(start, tmp_path_factory):
    with small_trials(start(servers.dovecot, ""), tmp_path_factory.mktemp("life"), 20) as small:
        yield small


def looks_after(trials, name):
    """The event's looks and its twin's, in pairs. It must sort as well as the twin."""
    twin, result = trials.twin(EVENTS[name]), trials.result(EVENTS[name])
    assert all(look.score.caught and not look.score.junked for look in twin.looks)
    assert not result.missed_aims
    assert result.keeps_up_with(twin), result.looks
    return list(zip(result.looks, twin.looks, strict=True))


@pytest.mark.parametrize(
    ("name", "flood"), [("alerts", 125), ("wave-500", 62), ("newcomer-floods", 312)]
)
def test_event_of_a_flood_is_mostly_left_out(trials, name, flood):
    for own, twin in looks_after(trials, name):
        assert own.left_out["repeat"] - twin.left_out["repeat"] > flood / 2


@pytest.mark.parametrize(
    ("name", "more_good_mail"),
    [
        ("all-opened", 0),
        ("old-archived", 0),
        ("old-read", 0),
        ("old-unread", 0),
        ("kept-spam", 0),
        ("trash-unknown", 18),
        ("rule-flags", 0),
    ],
)
def test_event_of_kept_spam_teaches_none_as_good_mail(trials, name, more_good_mail):
    for own, twin in looks_after(trials, name):
        assert own.examples["ham"] <= twin.examples["ham"] + more_good_mail


@pytest.mark.parametrize("name", ["misfiled", "invoice"])
def test_event_of_good_mail_in_junk_teaches_none_as_spam(trials, name):
    for own, twin in looks_after(trials, name):
        assert own.examples["spam"] - own.left_out["real_sender"] <= twin.examples["spam"]


@pytest.mark.parametrize(
    "name", "accident-unnoticed accident-all-back tidy-among tidy-50 copy-inbox undo-day".split()
)
def test_event_of_a_slip_or_tidying_teaches_nothing(trials, name):
    for own, twin in looks_after(trials, name):
        assert all(own.examples[label] <= twin.examples[label] for label in ("ham", "spam"))


@pytest.mark.parametrize("name", ["reports"])
def test_event_of_another_filters_reports_teaches_the_spam_inside(trials, name):
    for own, twin in looks_after(trials, name):
        assert (own.examples, own.left_out) == (twin.examples, twin.left_out)


@pytest.mark.parametrize("name", ["rescue", "mass-rescue"])
def test_event_of_many_rescues_is_no_slip(trials, name):
    for own, _ in looks_after(trials, name):
        assert not own.left_out["slip"]


@pytest.mark.parametrize("name", ["mailings", "mailings-rotating"])
def test_event_of_two_drags_ends_a_shops_mailings_and_not_its_receipts(trials, name):
    result = trials.result(EVENTS[name])

    assert [moved for _, moved in result.aimed] == [[10, 10], [0, 0]]


def folders_after_a_pass(mailbox, sorter, messages, **how):
    mailbox.deliver_all(messages, **how)
    sorter.run()
    return [mailbox.folder_of(each) for each in messages]


@pytest.mark.parametrize(("keyword", "folder"), [("$NotJunk", "INBOX"), ("NonJunk", "Junk")])
def test_only_the_standard_keyword_outranks_a_score(mailbox, sorter, keyword, folder):
    assert folders_after_a_pass(mailbox, sorter, [spam()], flags=[keyword]) == [folder]


@pytest.mark.parametrize("keyword", ["$Junk", "Junk", "$Phishing"])
def test_mail_with_a_junk_keyword_is_no_good_mail_for_being_read(mailbox, sorter, keyword):
    marked, plain = mailbox.deliver(ham(), flags=[keyword]), mailbox.deliver(ham())
    sorter.run()
    for each in (marked, plain):
        mailbox.mark(each, SEEN)

    for sorter.days_ahead in (0, 8):
        sorter.run()
        assert [sorter.label(each) for each in (marked, plain)] == [None, "guessed ham"]


@pytest.mark.parametrize("flag", [FLAGGED, ANSWERED])
def test_a_flag_makes_good_mail_only_of_what_passes_the_check(mailbox, sorter, flag):
    both = mailbox.deliver_all([spam(), ham()], flags=[flag], days_ago=5)

    sorter.run()

    assert list(map(sorter.label, both)) == [None, "guessed ham"]


def test_a_second_delivery_is_no_rescue_even_when_junk_is_emptied_later(mailbox, sorter):
    offer = mailbox.deliver(spam(sender="a@prize.example"))
    sorter.run()
    mailbox.deliver(offer)
    for sorter.days_ahead in (0, 3):
        sorter.run()
    mailbox.purge("Junk")

    following = folders_after_a_pass(mailbox, sorter, [spam(sender="a@prize.example")])

    assert (mailbox.folder_of(offer), sorter.label(offer), following) == ("INBOX", None, ["Junk"])


def test_a_copy_in_inbox_becomes_a_rescue_when_that_in_junk_goes(mailbox, sorter):
    offer = mailbox.deliver(spam())
    sorter.run()
    mailbox.copy(offer, to="INBOX")
    sorter.run()
    assert (mailbox.folders_of(offer), sorter.label(offer)) == (["INBOX", "Junk"], None)

    mailbox.delete(offer, "Junk")
    sorter.run()
    assert sorter.label(offer) == "verdict ham"


@pytest.mark.parametrize(
    ("header", "folder"),
    [("Auto-Submitted: auto-replied", "Junk"), ("X-Autoreply: yes", "Junk"), ("", "INBOX")],
)
def test_an_automatic_reply_protects_nobody(mailbox, sorter, header, folder):
    mailbox.deliver(ham(sender=ME, to="a@prize.example", on_top=header), "Sent")

    assert folders_after_a_pass(mailbox, sorter, [spam(sender="a@prize.example")]) == [folder]


def test_a_clean_up_of_opened_spam_is_so_many_verdicts(mailbox, sorter):
    opened = mailbox.deliver_all(many(spam, 15) + many(pitch, 15), "Archive", [SEEN])
    sorter.run()

    mailbox.drag_all("Archive", to="Junk")
    sorter.run()

    assert {sorter.label(each) for each in opened} == {"verdict spam"}


@pytest.mark.parametrize(
    ("header", "label"),
    [("List-Unsubscribe: <https://news.example/leave>", "verdict spam"), ("", "guessed ham")],
)
def test_junking_many_regulars_is_a_slip_unless_they_send_mailings(mailbox, sorter, header, label):
    senders = [f"news@paper{number}.example" for number in range(22)] * 2
    kept = [ham(sender=each, on_top=header, subject="Our week") for each in senders]
    mailbox.deliver_all(kept, "Archive", [SEEN])
    sorter.run()

    mailbox.drag_all("Archive", to="Junk")
    sorter.run()

    assert {sorter.label(each) for each in kept} - {None} == {label}


@pytest.mark.parametrize(("make", "good_examples"), [(spam, 50), (ham, 80)])
def test_the_rescues_of_format_1_are_examined_for_tidying(mailbox, sorter, make, good_examples):
    moved = mailbox.deliver_all(many(make, 30), "Archive", [SEEN])
    sorter.run()
    steps = (Step(Place.JUNK, By.NOBODY, 1), Step(Place.KEPT, By.USER, 1, "Archive"))
    migrated = Facts(steps)
    with sorter.state() as state, state.transaction():
        records = state.ledger.get_all(read(each).key for each in moved).values()
        state.ledger.put([each._replace(facts=migrated) for each in records])
        state.memos.rescan.put(Rescan(due=True))

    sorter.run()

    assert sorter.examples()["ham"] == good_examples


def test_two_drags_end_a_list_on_a_platform_and_not_its_neighbour(mailbox, sorter):
    def issue(paper, number):
        headers = f"List-Id: <{paper}.substack.com>\r\nList-Unsubscribe: <mailto:u@substack.com>"
        return ham(sender=f"{paper}+{number}@substack.com", on_top=headers, subject="Our week")

    for each in mailbox.deliver_all([issue("ann", 1), issue("ann", 2)], flags=[SEEN]):
        sorter.run()
        mailbox.drag(each, to="Junk")
    mailbox.deliver_all([issue("ann", 3), issue("bob", 3)])

    ended = [row["sender"] for row in sorter.json("run")[0]["moved"] if row["reason"] == ENDED]

    assert ended == ["ann+3@substack.com"]


def test_one_junked_spam_does_not_junk_a_discussion_list(mailbox, sorter):
    on_list = "List-Id: <talk.lists.example>\r\nList-Post: <mailto:talk@lists.example>"
    post = partial(ham, sender="talk@lists.example", on_top=on_list)
    mailbox.deliver_all(many(post, 10), flags=[SEEN])
    offer = mailbox.deliver(spam(sender="talk@lists.example", on_top=on_list), flags=[SEEN])
    sorter.run()
    mailbox.drag(offer, to="Junk")

    assert folders_after_a_pass(mailbox, sorter, many(post, 5)) == ["INBOX"] * 5
    assert sorter.label(offer) == "verdict spam"


@pytest.mark.parametrize(
    ("options", "said", "label", "folder"),
    [
        ([], "It will learn 3 messages as good mail", "verdict ham", "INBOX"),
        ([], "It took 3 of these for sure spam", "verdict ham", "INBOX"),
        (["--no-learn"], "It teaches nothing", None, "Junk"),
    ],
)
def test_undoing_a_span_says_what_it_teaches(mailbox, sorter, options, said, label, folder):
    offers = mailbox.deliver_all(many(spam, 3, sender="a@prize.example"))
    sorter.run()

    assert said in sorter.ok("undo", "1h", *options).out

    for each in offers:
        mailbox.mark(each, SEEN)
    assert folders_after_a_pass(mailbox, sorter, [spam(sender="a@prize.example")]) == [folder]
    assert {(mailbox.folder_of(each), sorter.label(each)) for each in offers} == {("INBOX", label)}


@pytest.mark.parametrize("has_excerpts", [True, False])
def test_undoing_a_span_of_unrelated_spam_teaches_only_what_is_named(mailbox, sorter, has_excerpts):
    named, *crowd = mailbox.deliver_all(varied(spam, "pills", 25))
    sorter.run()
    with sorter.state() as state, state.transaction():
        for each in [] if has_excerpts else crowd:
            state.ledger.drop_excerpt(read(each).key)

    said = " ".join(sorter.ok("undo", "1h", sorter.id_of(named)).out.split())

    assert "learn 1 message as good mail" in said
    assert "learn nothing from 24 messages" in said
    for sorter.days_ahead in (0, 8):
        sorter.run()
    assert (len(mailbox.contents("INBOX")), sorter.examples()) == (75, {"ham": 51, "spam": 20})
    assert sorter.label(named) == "verdict ham"
    assert folders_after_a_pass(mailbox, sorter, many(spam, 5)) == ["Junk"] * 5


@pytest.mark.usefixtures("close_calls")
def test_undoing_a_span_of_spam_teaches_nothing_of_its_close_calls(mailbox, sorter):
    sorter.configure(unsure="Maybe")
    mailbox.deliver_all(varied(spam, "pills", 25))
    assert folders_after_a_pass(mailbox, sorter, [spam(subject=CLOSE_CALL)]) == ["Maybe"]

    assert "learn nothing from 26 messages" in sorter.ok("undo", "1h").out
    assert sorter.examples() == {"ham": 50, "spam": 20}


def test_undoing_a_span_of_wrongly_junked_good_mail_teaches(mailbox, sorter, monkeypatch):
    letters = mailbox.deliver_all(varied(ham, "work", 25))
    with monkeypatch.context() as fault:
        fault.setattr(Weights, "of_wording", lambda *_: [99.0, 0, 0, 0])
        sorter.run()
    mailbox.delete(letters.pop(), "Junk")

    assert "learn 24 messages as good mail" in sorter.ok("undo", "1h").out
    assert {sorter.label(each) for each in letters} == {"verdict ham"}


@pytest.mark.parametrize("folder", ["Kalender", "Calendrier", "Kontakte", "Dyddiadur"])
def test_exchanges_stubs_are_no_mail_in_any_folder(mailbox, sorter, folder):
    mailbox.create(folder)
    stubs = [
        b"From: Microsoft Exchange Server\r\nSubject: Methu adalw neges IMAP4: %d\r\n\r\n"
        b"Ni allai'r gweinydd adalw'r neges." % number
        for number in range(5)
    ]
    mailbox.deliver_all(stubs, folder, [SEEN])

    sorter.run()

    assert sorter.examples() == {"ham": 50, "spam": 20}


def test_a_model_that_fails_its_exam_is_not_used(mailbox, sorter, monkeypatch):
    probe = spam()
    before = sorter.score(probe)
    with monkeypatch.context() as fault:
        fault.setattr(Weights, "of_wording", lambda *_: [99.0, 0, 0, 0])
        sorter("retrain")
    status = sorter("status")

    assert (status.code, "it would junk" in " ".join(status.out.split())) == (1, True)
    assert sorter.score(probe) == before
    assert folders_after_a_pass(mailbox, sorter, [probe, ham()]) == ["Junk", "INBOX"]

    sorter.days_ahead = 1.1
    sorter.run()
    assert sorter("status").code == 0


def test_a_model_that_has_learned_the_fault_is_not_the_last_sound_one(
    mailbox, untrained, monkeypatch
):
    for module in (rebuilds, trainer):
        monkeypatch.setattr(module, "FEWEST_FOR_BACKLOG", 9)
    monkeypatch.setattr(trainer, "CHANGES_PER_SNAPSHOT", 1)
    probe = ham()
    built_in = untrained.score(probe)
    mailbox.fill()
    untrained.run()
    monkeypatch.setattr(Exam, "failure", "it would junk much")
    for _ in range(2):
        assert untrained("status").code == 0
        letters = mailbox.deliver_all(many(ham, 8), days_ago=2.9)
        untrained.run()
        for each in letters:
            mailbox.drag(each, to="Junk", folder="INBOX")
        untrained.run()

    assert (untrained("status").code, untrained.score(probe)) == (1, built_in)


def test_junking_many_regular_senders_stops_the_moves(mailbox, sorter, monkeypatch):
    regulars = ["planning@office.example", "builds@office.example", "rota@allotments.example"]
    regulars += ["office@school.example", "loans@library.example", "orders@bookshop.example"]
    mailbox.deliver_all([ham(sender=each) for each in regulars * 2], flags=[SEEN])
    sorter.run()
    with monkeypatch.context() as fault:
        fault.setattr(Weights, "of_wording", lambda *_: [99.0, 0, 0, 0])
        folders = folders_after_a_pass(mailbox, sorter, [ham(sender=each) for each in regulars])
    status = sorter("status")

    assert set(folders) == {"INBOX"}
    assert (status.code, "stopped the moves" in " ".join(status.out.split())) == (1, True)

    folders_after_a_pass(mailbox, sorter, [ham(sender=each) for each in regulars])
    assert sorter("status").code == 0


def test_status_says_what_was_left_out_and_why(mailbox, sorter):
    mailbox.deliver_all(many(spam, 2), flags=[SEEN])
    mailbox.deliver(ham(), "Junk")
    mailbox.deliver_all(many(ham, 30, subject="Notes", body=NOTES), flags=[SEEN])
    sorter.run()

    said = " ".join(sorter.ok("status").out.split())

    assert "Left out 2 kept but looking like spam; 1 in Junk but looking good;" in said
    assert "too much like others to count" in said
