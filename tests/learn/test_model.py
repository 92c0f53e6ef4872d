import random

import pytest

from imapsort.demo import samples
from imapsort.learn.classifiers import Caution, Kinds, Label, Recipe
from imapsort.learn.ensemble import Ensemble
from imapsort.learn.examples import Basis, LeftOut
from imapsort.learn.model import Model
from imapsort.mail.reader import read
from tests.learn.made_up import World, dragged, in_junk, kept, message, rescued, set_clock

RECIPE = Recipe()


def built(examples):
    return Model.build(RECIPE, examples, lambda done, total: None)


def junked(model, messages):
    threshold = model.classifier.thresholds(Caution.BALANCED).junk
    return sum(opinion.score > threshold for opinion in model.classifier.assess(messages))


def keys(examples):
    return {each.key for each in examples}


@pytest.fixture(scope="module")
def mailbox():
    set_clock(1)
    world = World("mailbox")
    return kept(world.good(150)) + in_junk(world.spam(80))


@pytest.fixture(scope="module")
def dumped(mailbox):
    return built(mailbox).model.dump()


@pytest.fixture
def model(dumped):
    return Model.restore(RECIPE, dumped)


@pytest.fixture
def world():
    return World()


@pytest.fixture(params=["built", "at once", "slowly"])
def after(request, mailbox, dumped):
    """The model, and what it left out, after more examples came in one of three ways."""

    def learn(examples):
        if request.param == "built":
            result = built(mailbox + examples)
            assert result.exam.failure is None
            return result.model, result.left_out
        model, left_out = Model.restore(RECIPE, dumped), {}
        step = 200 if request.param == "at once" else 3
        for start in range(0, len(examples), step):
            left_out |= model.update(examples[start : start + step])
        return model, left_out

    return learn


EVENTS = {
    "alerts are read": lambda world: kept(world.alerts(400)),
    "a wave lands in Junk": lambda world: in_junk(world.wave(400, padding=30)),
    "a wave is dragged to Junk": lambda world: dragged(world.wave(400)),
    "spam is read": lambda world: kept(world.spam(50)),
    "most read mail is spam": lambda world: kept(world.spam(180)),
    "spam is kept in a folder": lambda world: kept(world.spam(100), group="Old"),
    "good mail lies in Junk": lambda world: in_junk(world.good(30)),
    "most of Junk is good mail": lambda world: in_junk(world.good(100)),
}


@pytest.mark.parametrize("event", EVENTS)
def test_ordinary_life_leaves_the_model_as_good_as_its_twin(event, world, model, after):
    examples = EVENTS[event](world)
    good, spam = world.good(60), world.spam(60)

    disturbed, left_out = after(examples)

    assert junked(disturbed, spam) >= 0.95 * junked(model, spam) > 45
    assert junked(disturbed, good) == 0
    assert len(keys(examples) & set(left_out)) >= 0.9 * len(examples)
    assert len(set(left_out) - keys(examples)) <= 3


def test_new_kinds_of_mail_are_learned(world, after):
    examples = kept(world.good(40, "choir", senders=10)) + in_junk(world.spam(40, "loans"))

    model, left_out = after(examples)

    assert list(left_out.values()).count(LeftOut.DOUBTED) <= 30
    assert junked(model, world.good(20, "choir")) == 0
    assert junked(model, world.spam(20, "loans")) >= 16


@pytest.mark.parametrize(("folder", "learned"), [("Old", {0}), ("", {9, 10})])
def test_a_kept_folder_that_is_mostly_spam_teaches_nothing(world, mailbox, folder, learned):
    good = kept(world.good(10), group=folder)

    result = built(mailbox + good + kept(world.spam(30), group=folder))

    assert len(keys(good) - set(result.left_out)) in learned


MOVES = {
    "Junk is tidied away": (lambda world: (rescued, world.spam(40), Label.SPAM), 40),
    "mistakes are rescued": (lambda world: (rescued, world.good(40), Label.SPAM), 0),
    "and spam with them": (lambda world: (rescued, world.good(40) + world.spam(15), None), 15),
    "a few spam are rescued": (lambda world: (rescued, world.spam(9), Label.SPAM), 0),
    "one wave is rescued": (lambda world: (rescued, world.wave(40), Label.SPAM), 0),
    "good mail is junked": (lambda world: (dragged, world.good(60), Label.HAM), 60),
    "opened spam is junked": (lambda world: (dragged, world.spam(40), Label.HAM), 0),
    "strangers are junked": (lambda world: (dragged, world.good(15, senders=3000), Label.HAM), 0),
}


@pytest.mark.parametrize("move", MOVES)
def test_only_a_bulk_move_against_the_evidence_is_a_slip(world, mailbox, move):
    make, slips = MOVES[move]
    drag, mail, guess = make(world)

    result = built(mailbox + drag(mail, group="move", guess=guess))

    assert list(result.left_out.values()).count(LeftOut.SLIP) == slips


def test_tidied_spam_is_still_learned_as_spam(world, mailbox):
    result = built(mailbox + rescued(world.spam(40), group="Old", guess=Label.SPAM))

    assert result.model.examples == {Label.HAM: 150, Label.SPAM: 120}


@pytest.mark.parametrize("basis", [Basis.VERDICT, Basis.IMPORTED])
def test_only_a_plain_guess_is_doubted(world, after, basis):
    _, left_out = after(kept(world.spam(2), basis=basis))

    assert not left_out


def test_mail_that_looks_like_spam_is_learned_when_its_sender_keeps_being_read(world, model):
    offers = [message(each.subject, each.text, "news@shop.example") for each in world.spam(24)]

    left_out = [bool(model.update(kept([offer]))) for offer in offers]

    assert left_out[0]
    assert not any(left_out[-4:])


def test_the_newest_of_a_flood_are_the_ones_learned(world):
    alerts = kept(world.alerts(100))

    assert set(built(alerts).left_out) == keys(alerts[:80])


def test_a_changed_label_replaces_the_old_one_and_a_known_one_is_ignored(mailbox, model):
    before = model.dump()
    assert model.update(mailbox[:5] + mailbox[-5:]) == {}
    assert model.dump() == before

    model.update([mailbox[-1]._replace(label=Label.HAM, basis=Basis.VERDICT)])
    assert model.examples == {Label.HAM: 151, Label.SPAM: 79}

    model.update([], [(each.key, each.message) for each in mailbox[-2:] * 2])
    assert model.examples == {Label.HAM: 150, Label.SPAM: 78}


def test_the_order_of_the_examples_does_not_matter(mailbox, dumped):
    assert built(mailbox[::-1]).model.dump() == dumped


def test_everything_is_learned_and_reported_although_some_was_held_out(mailbox):
    steps = []

    result = Model.build(RECIPE, mailbox, lambda *step: steps.append(step))

    assert result.exam.good >= 50
    assert result.exam.good_junked == 0
    assert result.model.examples == {Label.HAM: 150, Label.SPAM: 80}
    assert steps[-1] == (230, 230)


@pytest.mark.parametrize("recipe", [RECIPE, Recipe("multinomial")])
@pytest.mark.parametrize(("good", "spam"), [(0, 0), (1, 0), (0, 1), (30, 0), (0, 30), (2, 2)])
def test_a_bare_mailbox_is_sound(world, recipe, good, spam):
    examples = kept(world.good(good)) + in_junk(world.spam(spam))

    result = Model.build(recipe, examples, lambda *_: None)

    assert result.exam.failure is None
    assert sum(result.model.examples.values()) + len(result.left_out) == good + spam


def test_a_model_ruined_by_verdicts_fails_its_exam(world):
    given_as_good = kept(world.spam(150), basis=Basis.IMPORTED)

    assert built(given_as_good + dragged(world.spam(150))).exam.failure


def test_spam_from_a_sender_whose_mail_is_kept_teaches_no_wording(world, after, monkeypatch):
    assess = Ensemble.assess
    monkeypatch.setattr(
        Ensemble,
        "assess",
        lambda *given: [it._replace(built_in=-1, kinds=Kinds(letter=1)) for it in assess(*given)],
    )
    hijacked = dragged(
        message(it.subject, it.text, world.good(1)[0].sender) for it in world.spam(3)
    )

    strangers = dragged(world.spam(3))

    _, left_out = after(hijacked + strangers)

    reasons = [left_out.get(each.key) for each in hijacked + strangers]
    assert reasons == [LeftOut.REAL_SENDER] * 3 + [None] * 3


@pytest.mark.parametrize("at", [0, 5, 100, 300_000])
def test_damage_is_noticed(dumped, at):
    flipped = bytearray(dumped)
    flipped[at] ^= 0x55

    for damaged in (bytes(flipped), dumped[:at]):
        with pytest.raises(ValueError):  # noqa: PT011
            Model.restore(RECIPE, damaged)


class TestSampleMail:
    @pytest.fixture(params=range(3))
    def make(self, request):
        chance = random.Random(request.param)
        return lambda number, *kinds: [
            read(samples.compose(chance.choice(kinds), chance)).message for _ in range(number)
        ]

    @pytest.fixture
    def model(self, make):
        result = built(kept(make(50, *samples.GOOD)) + in_junk(make(20, *samples.SPAM)))
        assert not result.left_out
        return result.model

    def test_a_few_templates_are_enough(self, make, model):
        assert junked(model, make(50, *samples.SPAM)) == 50
        assert junked(model, make(50, *samples.GOOD)) == 0

    def test_read_spam_is_doubted(self, make, model):
        spam = kept(make(5, *samples.SPAM))

        assert model.update(spam) == dict.fromkeys(keys(spam), LeftOut.DOUBTED)


def test_close_calls_that_are_archived_unseen_do_little_for_plain_spam(model, world):
    def diluted(length):
        pairs = zip(world.spam(200), world.good(200, "choir"), world.spam(200), strict=True)
        return [
            message(b.subject, f"{a.text[:length]} {b.text}", c.sender.replace(".top", ".example"))
            for a, b, c in pairs
        ]

    limits, later = model.classifier.thresholds(Caution.BALANCED), world.spam(100)
    mail = [each for length in (100, 150, 250, 400) for each in diluted(length)]
    close = [each for each in mail if limits.unsure < model.classifier.score(each) < limits.junk]
    before = sum(map(model.classifier.score, later))

    model.update(rescued(close[:40]))

    assert len(close) >= 5
    assert sum(map(model.classifier.score, later)) > 0.7 * before


def test_missed_spam_that_is_opened_for_weeks_does_not_spiral(mailbox, dumped, model, world):
    def hard_spam(number):
        """Most of its words are like those of no earlier spam."""
        pairs = zip(world.spam(number), world.spam(number, "loans"), strict=True)
        return [message(a.subject, f"{a.text[:60]} {b.text[:340]}", a.sender) for a, b in pairs]

    twin, good, opened = Model.restore(RECIPE, dumped), [], []
    for _ in range(60):
        day = kept(world.good(5))
        missed = kept(each for each in hard_spam(10) if not junked(model, [each]))
        twin.update(day)
        model.update(day + missed)
        good, opened = good + day, opened + missed

    later = hard_spam(100)
    assert len(opened) > 15
    assert junked(model, later) >= 0.85 * junked(twin, later) > 20
    unchecked = [each._replace(basis=Basis.IMPORTED) for each in opened]
    rebuilt, spoilt = (built(mailbox + good + more).model for more in (opened, unchecked))
    assert junked(rebuilt, later) >= 50
    assert junked(spoilt, later) < junked(rebuilt, later) / 2
