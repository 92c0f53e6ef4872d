import pytest

from imapsort.learn.classifiers import Kinds, Label, Opinion, Thresholds
from imapsort.learn.speaker.impostors import Impostor
from imapsort.mail.message import Authenticity
from imapsort.rules.decide import Assessment, Case, Filing, Policy, decide
from imapsort.rules.drags import Wish
from imapsort.rules.facts import By, Facts, Mark, Place, Record, Step
from imapsort.rules.location import Location
from imapsort.rules.moves import Action, Arrival
from imapsort.rules.plan import plan
from imapsort.rules.senders import Standing

SPAM, CLOSE, GOOD = 9, 3, -5
LETTER, NOTICE, MAILING = Kinds(1, 0, 0, 0), Kinds(0, 1, 0, 0), Kinds(0, 0, 0, 1)
PERHAPS_MAILING = Kinds(0, 0.4, 0, 0.6)
AUTHENTIC, UNKNOWN, FORGED = Authenticity.AUTHENTIC, Authenticity.UNKNOWN, Authenticity.FORGED
NEW = Facts((Step(Place.INBOX, By.NOBODY, 1),))
IN_JUNK = Facts((Step(Place.JUNK, By.NOBODY, 1),))
FRIENDS_IN_JUNK = IN_JUNK.marked(Mark.PROTECTED_SENDER)
RESCUED = IN_JUNK.then(Step(Place.INBOX, By.USER, 2))
NEWS = Filing("News", "where you keep this list")
SURE, PERHAPS = Impostor(True, "poses as Ann"), Impostor(False, "may pose as Ann")
FRIEND = Standing.CORRESPONDENT
POLICY = Policy("Junk", "Unsure", "INBOX", "Mailings")


def case(score, kinds=LETTER, proof=AUTHENTIC, *, built_in=None, facts=NEW, **found):
    record = Record(b"key", 0, found.pop("sender", "a@b.example"), proof, facts)
    arrival = Arrival(b"key", Location("INBOX", 1, 1), found.pop("not_junk", False))
    opinion = Opinion(score, (), score if built_in is None else built_in, kinds)
    return Case(record, "", Assessment(opinion, Thresholds(unsure=1, junk=6), **found), arrival)


@pytest.mark.parametrize(
    ("given", "folder"),
    [
        (case(SPAM), "Junk"),
        (case(CLOSE), "Unsure"),
        (case(GOOD), ""),
        (case(5.9), "Unsure"),
        (case(5.9, MAILING), "Junk"),
        # The user's word
        (case(SPAM, standing=Standing.ALLOWED, impostor=SURE), ""),
        (case(SPAM, standing=Standing.FORGED_ALLOWED), "Junk"),
        (case(GOOD, standing=Standing.BLOCKED, not_junk=True), "Junk"),
        (case(SPAM, not_junk=True), ""),
        (case(SPAM, facts=RESCUED, standing=Standing.BLOCKED), ""),
        (case(SPAM, facts=NEW._replace(imported=Label.HAM)), ""),
        # Who speaks
        (case(GOOD, impostor=SURE), "Junk"),
        (case(SPAM, impostor=PERHAPS), "Unsure"),
        (case(GOOD, standing=Standing.FORGED_CORRESPONDENT), "Unsure"),
        (case(GOOD, standing=Standing.FORGED_CORRESPONDENT, kept=5), ""),
        (case(GOOD, standing=FRIEND, impostor=PERHAPS), "Unsure"),
        (case(SPAM, standing=FRIEND, copies_junked=True), ""),
        # Drags
        (case(GOOD, MAILING, wish=Wish.ENDED, standing=Standing.RESCUED), "Junk"),
        (case(GOOD, PERHAPS_MAILING, wish=Wish.ENDED), "Unsure"),
        (case(GOOD, NOTICE, wish=Wish.ENDED), ""),
        (case(GOOD, follows_junked=True), "Junk"),
        (case(GOOD, NOTICE, copies_junked=True), "Junk"),
        (case(GOOD, NOTICE, copies_junked=True, kept=1), "Unsure"),
        (case(GOOD, NOTICE, copies_junked=True, wrongly_junked=True), "Unsure"),
        # Only the learned wording calls it spam
        (case(SPAM, LETTER, built_in=GOOD), "Unsure"),
        (case(SPAM, NOTICE, UNKNOWN, built_in=GOOD), "Unsure"),
        (case(SPAM, LETTER, UNKNOWN, built_in=GOOD, kept=3), "Unsure"),
        (case(SPAM, LETTER, UNKNOWN, built_in=GOOD), "Junk"),
        (case(SPAM, NOTICE, FORGED, built_in=GOOD), "Junk"),
        (case(SPAM, MAILING, built_in=GOOD), "Junk"),
        # Filing
        (case(GOOD, MAILING, filing=NEWS), "News"),
        (case(SPAM, filing=NEWS), "Junk"),
        (case(GOOD, MAILING), "Mailings"),
        (case(GOOD, MAILING, wish=Wish.INBOX), ""),
        (case(GOOD, MAILING, standing=FRIEND), ""),
        (case(GOOD, PERHAPS_MAILING), ""),
        (case(GOOD, MAILING, standing=FRIEND, wish=Wish.FOLDER), "Mailings"),
        (case(GOOD, PERHAPS_MAILING, wish=Wish.FOLDER), ""),
        (case(GOOD, PERHAPS_MAILING, wish=Wish.FOLDER_IF_LIKELY), "Mailings"),
        # The provider's Junk
        (case(GOOD, facts=FRIENDS_IN_JUNK, standing=FRIEND), "INBOX"),
        (case(GOOD, built_in=SPAM, facts=FRIENDS_IN_JUNK, standing=FRIEND), ""),
        (case(GOOD, proof=UNKNOWN, facts=FRIENDS_IN_JUNK, standing=FRIEND), ""),
        (case(GOOD, facts=IN_JUNK), ""),
        (case(GOOD, facts=IN_JUNK, wrongly_junked=True), "Unsure"),
        (case(GOOD, facts=IN_JUNK, wrongly_junked=True, impostor=PERHAPS), ""),
        (case(GOOD, facts=IN_JUNK, wrongly_junked=True, standing=Standing.BLOCKED), ""),
    ],
)
def test_the_table(given, folder):
    assert decide(given, POLICY).folder == folder


def test_without_an_unsure_folder_close_calls_stay_and_an_impostor_is_reported():
    assert decide(case(CLOSE, filing=NEWS), Policy()).action is None
    assert decide(case(GOOD, impostor=PERHAPS), Policy()) == (Action.WARNED, "", PERHAPS.reason)
    assert decide(case(SPAM, built_in=CLOSE, impostor=PERHAPS), Policy()).action is Action.WARNED
    assert decide(case(SPAM, impostor=PERHAPS), Policy()).action is Action.MOVED


def test_junking_many_regular_senders_stops_the_moves_at_any_pace_until_it_passes():
    regulars, actions = (), []
    for number, score in enumerate([SPAM] * 6 + [GOOD] * 20 + [SPAM]):
        regular = case(score, sender=f"friend{number}@b.example", always_kept=True)
        decisions, regulars = plan([regular, case(SPAM)], Policy(), regulars)
        actions.append(decisions[1].action)

    assert actions[:6] == [Action.MOVED] * 4 + [None] * 2
    assert actions[-1] is Action.MOVED
