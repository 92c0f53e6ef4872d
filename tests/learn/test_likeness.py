import random

import pytest

from imapsort.learn.likeness import Repeats
from imapsort.mail.message import Message
from tests.learn.made_up import World, message, sentence


def admitted(messages, **limit):
    return sum(map(Repeats(**limit).admit, messages))


@pytest.mark.parametrize(
    "flood",
    [
        World().alerts(500),
        World().wave(500),
        [
            it._replace(text=f"{it.text} {sentence(random.Random(n), length=150)}")
            for n, it in enumerate(World().wave(500))
        ],
        [
            message(f"订单{n}", f"您的包裹{n}因欠费无法投递请点击下面的链接付款", f"{n}@a.example")
            for n in range(500)
        ],
        [Message()] * 500,
    ],
    ids=["alerts", "wave", "padded wave", "unspaced", "empty"],
)
def test_a_flood_counts_as_a_few(flood):
    assert 5 <= admitted(flood) <= 25


def test_unrelated_messages_all_count():
    assert admitted(World().spam(30), most=0.5) == 30


def test_a_flood_does_not_use_up_the_room_of_other_mail():
    world, repeats = World(), Repeats()
    for alert in world.alerts(500):
        repeats.admit(alert)

    assert all(map(repeats.admit, world.good(200)))


def test_varied_letters_under_a_lists_footer_all_count():
    chance = World().chance
    footer = "You get this as a member of the club. To leave it, write to the owner of the list."
    texts = [f"{sentence(chance)} {footer}" for _ in range(150)]

    assert admitted([message(text[:20], text, list_post="<mailto:all@a>") for text in texts]) >= 145
