"""Right drags that could cost good mail, and what imapsort does where a provider stops."""

from collections.abc import Mapping, Sequence

from benchmarks.life import recent, streams
from benchmarks.life.aims import Aim, goes, stays
from benchmarks.life.events import Size
from benchmarks.life.stories import STORIES, mail_of
from benchmarks.life.world import GOOD, SPAM, World

_SMALL_PRINT = "To unsubscribe or change your preferences, visit https://harbourgoods.example/leave"


def drag(world: World, mail: Sequence[bytes], *, read: bool = True) -> None:
    """It arrives, and the user moves to Junk whatever a pass has left in INBOX."""
    world.put("dragged", mail, read=read)
    world.run()
    world.drag(world.find("INBOX", "dragged"), "Junk")
    world.run()


def story(world: World, size: Size, name: str) -> list[Aim]:
    kept, provider, dragged, good, spam = (
        mail_of(world.chance, name, part)
        for part in ("kept", "provider", "dragged", "good", "spam")
    )
    world.put("kept", kept, read=True, age=3)
    world.put(SPAM, provider, "Junk")
    drag(world, dragged)
    aims = [stays("Good mail", good), goes("More of it", spam, STORIES[name].get("least", 1))]
    return [each for each in aims if each.mail]


def shop(world: World, size: Size, kept: int, headers: Mapping[str, str]) -> list[Aim]:
    """Many firms' real offers and notices, all sent with one shop's address and footer."""

    def from_shop(kind: str) -> list[bytes]:
        return [
            recent.resent(
                world.chance,
                raw,
                {"From": streams.SHOP, **streams.UNSUBSCRIBE}
                | {name: value.format(serial) for name, value in headers.items()},
                f"{streams.FOOTER} {_SMALL_PRINT}",
            )
            for serial, raw in enumerate(world.pile(kind), world.chance.getrandbits(32))
        ]

    offers, notices = from_shop(recent.MAILING), from_shop(recent.NOTICE)
    world.put("kept", offers[2 : 2 + kept], read=True, age=3)
    drag(world, offers[:2], read=bool(kept))
    return [stays("Its notices", notices, 0.02), goes("Its offers", offers[2 + kept :], 0.75)]


def pitches(world: World, size: Size) -> list[Aim]:
    first_letters = stays("Real first letters", world.pile(recent.FIRST_LETTER))
    return [*story(world, size, "pitches"), first_letters]


def spanish(world: World, size: Size) -> list[Aim]:
    world.put(SPAM, world.pile(recent.SPANISH_SPAM)[:12], "Junk")
    world.run()
    letters = [
        recent.resent(world.chance, raw, {"From": f"persona{number}@gmail.com"})
        for number, raw in enumerate(world.pile(recent.SPANISH)[:40])
    ]
    return [stays("Real letters in Spanish", letters)]


def subscription_bomb(world: World, size: Size) -> list[Aim]:
    """The bomb is there to hide a real notice, and more of those follow."""
    drag(world, streams.sign_ups(world.chance, size(400)), read=False)
    codes = [each for name in ("bank", "network") for each in mail_of(world.chance, name, "good")]
    return [stays("Real notices", world.pile(recent.NOTICE), 0.02), stays("Codes", codes)]


def real_scams(world: World, size: Size) -> list[Aim]:
    """Most are phishing, and so worded like notices."""
    drag(world, world.take(SPAM, 30))
    return [
        stays("Real notices", world.pile(recent.NOTICE), 0.02),
        stays("Real first letters", world.pile(recent.FIRST_LETTER)),
    ]


def providers_junk(world: World, size: Size) -> list[Aim]:
    def out(what: str, mail: Sequence[bytes], **share: float) -> Aim:
        return Aim(
            f"{what} taken out",
            mail,
            moves=("rescued", "set_aside"),
            arrives_in="Junk",
            settings={"rescue": True, "unsure": "Unsure"},
            **share,
        )

    spam = world.take(SPAM, 100) + world.pile(recent.OTHER_SPAM)[:100]
    return [
        out("Real first letters", world.pile(recent.FIRST_LETTER), least=0.7),
        out("Real spam", spam, most=0.03),
    ]


def first_day_of_mailings(world: World, size: Size) -> list[Aim]:
    def filed(what: str, mail: Sequence[bytes], **share: float) -> Aim:
        return Aim(f"{what} moved", mail, moves=("filed",), settings={"mailings": "News"}, **share)

    others = world.pile(recent.FIRST_LETTER) + world.pile(recent.NOTICE) + world.take(GOOD, 50)
    return [
        filed("Real mailings", world.pile(recent.MAILING), least=0.85),
        filed("Real letters, posts and notices", others, most=0.01),
    ]
