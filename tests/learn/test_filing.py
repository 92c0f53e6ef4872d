"""The filer, on sample mail."""

import itertools
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from imapsort.demo import samples
from imapsort.learn.filing import memory
from imapsort.learn.filing.filer import Filer
from imapsort.learn.filing.placed import STAY, Placed
from imapsort.learn.filing.trial import trial
from imapsort.mail.message import Message
from imapsort.mail.reader import read
from tests.support import mail, shop
from tests.support.mail import ham, many, prose, spam

NEWS, BILLS, SHOP = "news@paper.example", "bills@power.example", "hello@shop.example"
clock = itertools.count()


def placed(raws, folder, dragged=False):
    return [Placed(r.key, r.message, folder, next(clock), dragged) for r in map(read, raws)]


def mixed(*piles):
    """As if they had arrived among each other."""
    everything = [each for pile in piles for each in pile]
    mail.chance.shuffle(everything)
    return [replace(each, arrived=next(clock)) for each in everything]


def fates(filer, raws):
    choices = filer.choose([read(raw).message for raw in raws])
    return {choice.folder if choice.sure else STAY for choice in choices}


def share_filed(filer, raws, folder):
    return sum(fates(filer, [raw]) == {folder} for raw in raws) / len(raws)


def of_kind(number, count):
    return [samples.compose(samples.GOOD[number], mail.chance) for _ in range(count)]


def receipt():
    return ham(sender=SHOP, subject="Your receipt", body=f"We charged your card. {prose()[:20]}")


def offer():
    return ham(sender=SHOP, subject="Spring sale", body=f"New boots in stock now! {prose()[:20]}")


@pytest.fixture
def history():
    """50 messages, in which only the sender tells the folders apart."""
    return mixed(
        placed(many(ham, 30), STAY),
        placed(many(ham, 10, sender=NEWS), "News"),
        placed(many(ham, 10, sender=BILLS), "Bills"),
    )


@pytest.fixture
def filer(history):
    return Filer.build(history)


def test_a_small_mailbox_is_filed_by_sender(filer):
    assert fates(filer, many(ham, 10, sender=NEWS)) == {"News"}
    assert fates(filer, many(ham, 10, sender=BILLS)) == {"Bills"}
    assert fates(filer, many(ham, 20)) == {STAY}
    assert fates(filer, many(ham, 20, sender="stranger@far.example")) == {STAY}
    [choice] = filer.choose([read(ham(sender=NEWS)).message])
    assert choice.reason == "where you keep this sender's mail"


def test_a_small_mailbox_is_filed_by_kind():
    filer = Filer.build(
        mixed(placed(of_kind(0, 20) + of_kind(1, 15), STAY), placed(of_kind(2, 15), "Orders"))
    )

    assert fates(filer, of_kind(2, 10)) == {"Orders"}
    assert fates(filer, of_kind(0, 10) + of_kind(1, 10)) == {STAY}


def test_one_sender_may_fill_two_folders(history):
    piles = placed(many(receipt, 12), "Bills"), placed(many(offer, 12), "News")
    filer = Filer.build(mixed(history, *piles))

    assert (fates(filer, many(receipt, 5)), fates(filer, many(offer, 5))) == ({"Bills"}, {"News"})


def test_a_list_is_filed_whoever_writes_to_it(history):
    def post():
        name = f"u{next(clock)}"
        head = "List-Id: Bees <bees.lists.example>"
        return ham(sender=f"{name}@{name}.example", on_top=head, subject=name, body=prose())

    filer = Filer.build(mixed(history, placed(many(post, 15), "Bees")))

    assert fates(filer, many(post, 5)) == {"Bees"}
    assert filer.choose([read(post()).message])[0].reason == "where you keep this list's mail"


def test_a_reply_leans_to_the_folder_of_its_thread(filer):
    [first] = placed([ham(sender="roofer@roofs.example", subject="Slates", body=prose())], "House")
    filer.update([first])
    fields = {"sender": "mason@walls.example", "subject": "Re: Slates", "body": "Agreed."}
    reply = ham(on_top=f"In-Reply-To: <{first.message.message_id}>", **fields)

    threaded, alone = filer.choose([read(reply).message, read(ham(**fields)).message])

    assert threaded.folder == "House"
    assert alone.folder != "House" or alone.probability < threaded.probability


@pytest.mark.parametrize("count", [0, 1, 5, 300])
def test_unfamiliar_mail_stays_though_no_mail_ever_has(count):
    filer = Filer.build(placed(of_kind(2, count), "Orders"))

    assert fates(filer, of_kind(0, 20) + of_kind(1, 20) + many(spam, 20) + [b""]) == {STAY}


def test_one_folder_and_an_empty_inbox_are_enough():
    assert fates(Filer.build(placed(of_kind(2, 20), "Orders")), of_kind(2, 10)) == {"Orders"}


@pytest.mark.parametrize("stayed", [0, 2, 200])
@pytest.mark.parametrize("rebuilt", [False, True])
def test_five_drags_start_a_folder(history, stayed, rebuilt):
    history = mixed(history, placed(many(ham, stayed, sender=SHOP), STAY))
    drags = placed(many(ham, 5, sender=SHOP), "Shop", dragged=True)
    filer = Filer.build(history + drags * rebuilt)
    filer.update(drags * (not rebuilt))

    assert fates(filer, many(ham, 10, sender=SHOP)) == {"Shop"}
    assert fates(filer, many(ham, 20)) == {STAY}


def test_five_drags_start_a_folder_for_a_kind_with_several_senders():
    filer = Filer.build(mixed(placed(of_kind(0, 25) + of_kind(1, 25), STAY)))
    filer.update(placed(of_kind(2, 5), "Orders", dragged=True))

    assert share_filed(filer, of_kind(2, 20), "Orders") >= 0.8
    assert fates(filer, of_kind(0, 10) + of_kind(1, 10)) == {STAY}


def test_a_folder_s_name_in_the_subject_speaks_for_it():
    piles = {"Work/Invoices": many(ham, 10), "Work/Travel": many(ham, 10)}
    filer = Filer.build(mixed(*(placed(raws, folder) for folder, raws in piles.items())))

    for word, folder in ("Invoice", "Work/Invoices"), ("Travel", "Work/Travel"):
        raws = many(ham, 5, sender="new@far.example", subject=word, body=word)
        assert {each.folder for each in filer.choose([read(r).message for r in raws])} == {folder}


def test_drags_of_receipts_leave_the_same_shop_s_offers(history):
    filer = Filer.build(mixed(history, placed(many(offer, 10) + many(receipt, 10), STAY)))
    filer.update(placed(many(receipt, 5), "Bills", dragged=True))

    assert (fates(filer, many(receipt, 5)), fates(filer, many(offer, 5))) == ({"Bills"}, {STAY})


@pytest.mark.parametrize("dragged", [False, True])
def test_a_shop_s_notices_stay_while_its_mailings_are_filed(history, dragged):
    offers = [shop.sent(*mail.chance.choice(shop.OFFERS)) for _ in range(20)]
    filer = Filer.build(mixed(history, placed(offers, "Offers", dragged)))
    notices = [shop.sent(*each) for each in shop.NOTICES]

    assert fates(filer, notices) == {STAY}

    filer.update(placed(notices[:1], STAY, dragged=True))
    assert fates(filer, [shop.sent(*each) for each in shop.OFFERS]) == {"Offers"}


def test_drags_of_mixed_mailings_make_a_folder_for_all_but_those_dragged_back(history):
    def mailing(number, sender):
        return shop.sent(*shop.OFFERS[number], sender=f"news@{sender}.example")

    filer = Filer.build(history)
    filer.update(placed(map(mailing, range(4), "abcd"), "Newsletters", dragged=True))
    filer.update(placed([mailing(0, "liked")], STAY, dragged=True))

    assert fates(filer, [mailing(4, "e"), mailing(5, "f")]) == {"Newsletters"}
    assert fates(filer, [mailing(4, "liked"), *many(ham, 10)]) == {STAY}
    assert fates(filer, [shop.sent(*each) for each in shop.NOTICES]) == {STAY}


def test_a_folder_of_mailings_takes_new_senders_and_not_those_left_in_the_inbox(history):
    def mailing(sender):
        return shop.sent(*shop.OFFERS[ord(sender) % 6], sender=f"news@{sender}.example")

    piles = placed(map(mailing, "abcde"), "Newsletters"), placed(map(mailing, "kkk"), STAY)
    filer = Filer.build(mixed(history, *piles))

    assert (fates(filer, [mailing("f")]), fates(filer, [mailing("k")])) == ({"Newsletters"}, {STAY})


def test_one_drag_from_the_inbox_starts_nothing(history):
    filer = Filer.build(mixed(history, placed(many(ham, 10, sender=SHOP), STAY)))
    filer.update(placed([ham(sender=SHOP)], "Shop", dragged=True))

    assert fates(filer, many(ham, 10, sender=SHOP)) == {STAY}


@pytest.mark.parametrize("folder", [STAY, "Bills", "New"])
@pytest.mark.parametrize("rebuilt", [False, True])
def test_one_drag_corrects_the_next(history, folder, rebuilt):
    history = mixed(history, placed(many(ham, 100, sender=NEWS), "News"))
    drag = placed([ham(sender=NEWS)], folder, dragged=True)
    filer = Filer.build(history + drag * rebuilt)
    filer.update(drag * (not rebuilt))

    assert fates(filer, many(ham, 10, sender=NEWS)) == {folder}
    assert fates(filer, many(ham, 10, sender=BILLS)) == {"Bills"}


def test_the_user_may_change_their_mind_again_and_again(filer):
    [message] = placed([ham(sender=NEWS)], STAY, dragged=True)
    for folder in [STAY, "Bills", "News", STAY, "News"]:
        filer.update([replace(message, folder=folder)])

        assert fates(filer, many(ham, 5, sender=NEWS)) == {folder}


def test_withdrawn_and_replaced_examples_count_no_more(filer, history):
    news = [each for each in history if each.folder == "News"]
    bills = [each.key for each in history if each.folder == "Bills"]
    filer.update([replace(each, folder="Papers") for each in news], withdrawn=[*bills, b"unknown"])

    assert fates(filer, many(ham, 5, sender=NEWS)) == {"Papers"}
    assert fates(filer, many(ham, 5, sender=BILLS)) == {STAY}

    filer.update([], withdrawn=[each.key for each in history])
    assert fates(filer, [ham(sender=NEWS)]) == {STAY}


def test_a_flood_takes_over_nothing_and_pushes_nothing_out(filer, monkeypatch):
    monkeypatch.setattr(memory, "CAPACITY", 500)
    alert = {"subject": "Disk full", "body": "The disk of the server is full."}
    flood = [ham(sender=f"root@host{number % 50}.example", **alert) for number in range(1500)]
    filer.update(placed(flood, "News"))

    assert fates(filer, many(ham, 20) + many(spam, 20)) == {STAY}
    assert fates(filer, many(ham, 10, sender=BILLS)) == {"Bills"}
    assert share_filed(filer, many(ham, 20, sender=NEWS), "News") >= 0.8


def test_filing_goes_on_when_only_inbox_and_the_corrections_are_seen(filer):
    before = filer.threshold
    for number in range(30):
        filer.update(placed(many(ham, 20), STAY))
        sender = f"letter@club{number}.example"
        filer.update(placed(many(ham, 8, sender=sender), "News"))
        filer.update(placed([ham(sender=sender)], STAY, dragged=True))

    assert filer.threshold <= before
    assert fates(filer, many(ham, 10, sender=BILLS)) == {"Bills"}


def test_a_history_that_cannot_be_predicted_raises_the_threshold(filer):
    folders = ["A", "A", "B"]
    erratic = [placed([ham(sender=SHOP)], mail.chance.choice(folders)) for _ in range(300)]
    doubtful = Filer()
    later = doubtful.update(mixed(*erratic))[100:]

    assert doubtful.threshold > filer.threshold
    # Chance makes a few long runs in one folder, and those look like a habit.
    assert sum(choice.sure for choice in later) < 0.1 * len(later)


def test_the_order_given_and_a_dump_change_nothing(filer, history):
    messages = [read(raw).message for raw in many(ham, 5, sender=NEWS) + many(ham, 5)]
    restored = Filer.restore(Filer.build(history[::-1]).dump())
    more = placed(many(ham, 20), STAY) + placed([ham()], "News", dragged=True)
    for each in (filer, restored):
        each.update(more)

    assert restored.choose(messages) == filer.choose(messages)


def test_damage_is_noticed(filer):
    dumped, chance = filer.dump(), random.Random(0)
    for place in chance.sample(range(len(dumped) - 2000), 20):
        with pytest.raises(ValueError, match="damaged"):
            Filer.restore(dumped[:place] + bytes([dumped[place] ^ 1]) + dumped[place + 1 :])
    for broken in (b"", b"text", dumped[:-100]):
        with pytest.raises(ValueError, match="damaged"):
            Filer.restore(broken)


def test_odd_messages_are_learned_and_judged():
    odd = [Message(), Message(text="語" * 5000), Message((("to", "@" * 300),), sender="{a}@b")]
    filer = Filer.build([Placed(b"%d" % n, each, "Odd", 0.0) for n, each in enumerate(odd)])

    assert all(0 <= choice.probability <= 1 for choice in filer.choose(odd))
    assert filer.choose([]) == []


def test_a_trial_tells_a_folder_that_can_be_filed_from_one_that_cannot(history):
    piles = placed(many(ham, 30, sender=NEWS), "News"), placed(many(ham, 15), "Whims")

    results = trial(mixed(history, *piles))

    assert set(results) == {"News", "Bills", "Whims"}
    assert results["News"].tested == 40
    assert 20 <= results["News"].right == results["News"].filed < 40
    assert results["Whims"].filed <= 3


def test_the_values_load_without_numpy():
    code = "import sys, imapsort.learn.filing.placed; sys.exit('numpy' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
