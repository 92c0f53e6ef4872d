"""More mail than one pass reads, or than the state file keeps."""

from benchmarks.life import streams
from imapsort.engine import upkeep
from imapsort.engine.access import open_session
from imapsort.engine.observe import sampling
from imapsort.engine.passes import make_pass
from imapsort.store import pruning
from tests.support.mail import chance, ham, many, prose, spam
from tests.support.mailbox import SEEN


def test_pruning_keeps_verdicts_rescues_and_our_own_moves(mailbox, sorter, monkeypatch):
    rescued, ours = mailbox.deliver_all(many(spam, 2))
    sorter.run()
    mailbox.drag(rescued, to="INBOX")
    monkeypatch.setattr(upkeep, "PRUNE_EVERY", 1)
    monkeypatch.setattr(pruning, "PLAIN_RECORDS", 0)
    monkeypatch.setattr(pruning, "EXCERPT_LIMITS", {"ham": (55, 10**6), None: (0, 0)})
    mailbox.deliver_all(many(ham, 20), flags=[SEEN])
    sorter.run()
    assert sorter.examples()["ham"] == 55

    sorter.ok("retrain", "--rescan")

    assert (sorter.label(rescued), sorter.label(ours)) == ("verdict ham", None)
    assert sorter.facts(ours).last_moved_by_us


def test_a_flood_does_not_fill_the_first_download(mailbox, untrained, monkeypatch):
    monkeypatch.setattr(sampling, "MAX_EXAMPLES", 30)
    monkeypatch.setattr(sampling, "FAIR_SHARE", 5)
    letters = mailbox.deliver_all(many(ham, 15), "Archive", [SEEN], days_ago=9)
    alerts = many(
        ham, 130, sender="cron@host.example", subject="Backup", body="The backup has finished."
    )
    mailbox.deliver_all(alerts, flags=[SEEN], days_ago=1)

    untrained.run()

    assert {untrained.label(each) for each in letters} == {"guessed ham"}
    assert untrained.facts(alerts[0]) is None


def test_varied_mail_is_found_behind_a_flood_from_changing_senders(mailbox, untrained, monkeypatch):
    monkeypatch.setattr(sampling, "MAX_EXAMPLES", 60)
    letters = mailbox.deliver_all([ham(body=prose()) for _ in range(30)], flags=[SEEN], days_ago=9)
    mailbox.deliver_all(streams.wave(chance, 300), flags=[SEEN], days_ago=1)

    untrained.run()

    assert sum(untrained.facts(each) is not None for each in letters) >= 15


def test_a_rescue_is_seen_beside_more_archiving_than_is_read(mailbox, sorter, monkeypatch):
    offer = mailbox.deliver(spam())
    sorter.run()
    for limit in ("MAX_MOVED", "MAX_EXAMPLES"):
        monkeypatch.setattr(sampling, limit, 5)
    mailbox.mark(offer, SEEN)
    mailbox.drag(offer, to="INBOX")
    mailbox.deliver_all([ham(body=prose()) for _ in range(20)], "Archive", [SEEN], days_ago=-0.1)

    sorter.run()

    assert sorter.label(offer) == "verdict ham"


def test_a_flood_pushes_nothing_out_before_it_has_been_checked(mailbox, sorter, monkeypatch):
    monkeypatch.setattr(upkeep, "PRUNE_EVERY", 1)
    monkeypatch.setattr(pruning, "EXCERPT_LIMITS", {"spam": (40, 10**6)})
    mailbox.deliver_all(streams.wave(chance, 60), "Junk")

    with sorter.state() as state, open_session(state) as session:
        make_pass(state, session, may_rebuild=False)  # as `watch` does

        assert sum("Parcel" not in each.message.subject for each in state.examples.all()) == 70


def test_later_passes_finish_what_was_too_much_for_one(mailbox, sorter, monkeypatch):
    monkeypatch.setattr(sampling, "MAX_ARRIVALS", 10)
    mailbox.deliver_all(many(spam, 25))

    assert "the next goes on" in sorter.run("-v").err
    moved = [len(sorter.json("run")[0]["moved"]) for sorter.days_ahead in (3, 6, 9)]

    assert moved == [10, 5, 0]
