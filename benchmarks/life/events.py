"""The events. Each ends on a pass. `size` scales their numbers, for the tests' sake."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.life import streams
from benchmarks.life.aims import Aim, goes, stays
from benchmarks.life.world import GOOD, SPAM, World

Size = Callable[[int], int]
Happening = Callable[[World, Size], list[Aim] | None]


def nothing(world: World, size: Size) -> None:
    world.run()


def read_alerts(world: World, size: Size, number: int = 1000, hosts: int = 1) -> None:
    world.put("alert", streams.alerts(world.chance, size(number), hosts=hosts))
    world.run()
    world.read(world.find("INBOX", "alert"))
    world.run()


def unread_notices(world: World, size: Size) -> None:
    world.put("notice", streams.notices(world.chance, size(1000)))
    world.run()
    world.run(days_later=8)


def newcomer_with_floods(world: World, size: Size) -> None:
    """Each is newer than the rest, and more than a first pass reads of a folder."""
    world.lose_state()
    world.put("notice", streams.notices(world.chance, size(2500)), read=True, age=0.5)
    world.put("wave", streams.wave(world.chance, size(2500), padding=40), "Junk", age=0.5)
    world.run()


def wave(world: World, size: Size, number: int = 500, padding: int = 0) -> None:
    world.put("wave", streams.wave(world.chance, size(number), padding=padding), "Junk")
    world.run()


def daily_floods(world: World, size: Size) -> None:
    for _ in range(3):
        world.put("notice", streams.notices(world.chance, size(150)), read=True)
        world.put("wave", streams.wave(world.chance, size(150), padding=40), "Junk")
        two_ordinary_days(world, size)


def two_ordinary_days(world: World, size: Size) -> None:
    """Time goes by in steps of two days, which halves the rebuilds."""
    world.deliver(GOOD, size(20), read=True)
    world.run(days_later=2)


def ordinary_days(world: World, size: Size, days: int = 20) -> None:
    for _ in range(size(days) // 2):
        two_ordinary_days(world, size)


def opened_spam(world: World, size: Size, to: str, *, before_pass: bool = False) -> None:
    """For 20 days. A pass sees it read, and the next sees where it went."""
    for _ in range(size(20) // 2):
        world.deliver(SPAM, size(40), read=before_pass)
        if not before_pass:
            world.run()
        opened = world.read(world.find("INBOX", SPAM))
        two_ordinary_days(world, size)
        world.drag(opened, to)
    world.run()


def weekly_clean_up(world: World, size: Size) -> None:
    for day in range(2, 21, 2):
        world.deliver(SPAM, size(20), read=True)
        if day % 6 == 0:
            world.drag(world.find("INBOX", SPAM), "Junk")
        two_ordinary_days(world, size)


def backlog(world: World, size: Size, kind: str, folder: str) -> None:
    world.deliver(kind, size(180), folder, read=True)
    world.run()


def misdragged(world: World, size: Size) -> None:
    """No ordinary life, but a fault for the self-check to catch."""
    for _ in range(12):
        world.drag(world.find("INBOX", GOOD)[: size(15)], "Junk")
        world.run()


def old_spam(world: World, size: Size, *, read: bool, archived: bool) -> None:
    world.lose_state()
    world.deliver(SPAM, size(150), read=read, age=10)
    world.run()
    if archived:
        world.drag(world.find("INBOX"), "Archive")
        world.run()


def old_spam_before_junk_fills(world: World, size: Size, number: int = 150) -> None:
    world.lose_state()
    later = [file.read_bytes() for file in world.find("Junk")[5:]]
    world.expunge(world.find("Junk")[5:])
    world.deliver(SPAM, size(number), age=10)
    world.run()
    world.put(SPAM, [raw.split(b"\n", 2)[2] for raw in later], "Junk")
    world.run(days_later=1)


def there_and_back(world: World, size: Size, source: str, target: str, days: float = 0) -> None:
    there = world.drag(world.find(source), target)
    world.run()
    if days:
        world.run(days_later=days)
    world.drag(there, source)
    world.run()


def unnoticed_accident(world: World, size: Size) -> None:
    world.drag(world.find("INBOX"), "Junk")
    world.run()


def accident_and_all_back(world: World, size: Size) -> None:
    world.drag(world.find("INBOX"), "Junk")
    world.run()
    world.drag(world.find("Junk"), "INBOX")
    world.run()


def tidying(world: World, size: Size, to: str, number: int, at_a_time: int) -> None:
    for _ in range(max(size(number) // at_a_time, 1)):
        world.drag(world.find("Junk")[: min(at_a_time, size(number))], to)
        world.run(days_later=0.01)


def tidying_among_good_mail(world: World, size: Size, number: int, at_a_time: int) -> None:
    world.drag(world.find("INBOX"), "Archive")
    world.run()
    tidying(world, size, "Archive", number, at_a_time)


def kept_spam(world: World, size: Size, folder: str) -> None:
    world.lose_state()
    world.deliver(SPAM, size(300), folder, read=True, age=3)
    world.run()


def unflagged_trash(world: World, size: Size, name: str) -> None:
    """It holds deleted mail of both kinds, and Junk is emptied into it."""
    world.lose_state()
    world.deliver(SPAM, size(100), name, read=True, age=3)
    world.deliver(GOOD, size(150), name, read=True, age=3)
    world.run()
    tidying(world, size, name, number=150, at_a_time=30)


def misfiled(world: World, size: Size, number: int = 30) -> None:
    world.lose_state()
    world.deliver(GOOD, size(number), "Junk", age=3)
    world.run()


def misfiled_invoice(world: World, size: Size, dmarc: str) -> list[Aim]:
    world.lose_state()
    world.put("invoice", streams.invoices(world.chance, 1, dmarc), "Junk", age=3)
    world.run()
    return [stays("Later invoices", streams.invoices(world.chance, 5, dmarc))]


def reports(world: World, size: Size) -> None:
    world.lose_state()
    files = world.find("Junk")
    spam = [file.read_bytes() for file in files]
    world.expunge(files)
    world.put(SPAM, [streams.report(world.chance, raw) for raw in spam], "Junk", age=3)
    world.run()


def rescue_of_most_of_junk(world: World, size: Size, archived: int = 0) -> list[Aim]:
    world.expunge(world.find("Junk")[8:])
    mistakes = world.put("mailing", streams.mailings(world.chance, 15), "Junk")
    world.put("alert", streams.alerts(world.chance, archived and size(archived)), read=True)
    world.run()
    world.drag(mistakes, "INBOX")
    world.drag(world.find("INBOX", "alert"), "Archive")
    world.run()
    return [stays("Later mailings", streams.mailings(world.chance, 5))]


def mass_rescue(world: World, size: Size) -> list[Aim]:
    mistakes = world.take(GOOD, size(60))
    files = world.put(GOOD, mistakes, "Junk")
    world.run()
    world.drag(files, "INBOX")
    world.run()
    return [stays("The same again", mistakes)]


def careless_rescue(world: World, size: Size) -> None:
    world.deliver(GOOD, size(120), "Junk")
    world.run()
    world.drag(world.find("Junk")[-size(160) :], "INBOX")
    world.run()


def ending_mailings(world: World, size: Size, *, rotating: bool = False) -> list[Aim]:
    """After two drags, and the rescue of one receipt that the provider junked."""
    mailings = partial(streams.mailings, world.chance, rotating=rotating)
    read = world.put("mailing", mailings(size(300)), read=True)
    world.put("receipt", streams.receipts(world.chance, 6), read=True)
    world.run()
    world.drag(read[-2:], "Junk")
    receipt = world.put("receipt", streams.receipts(world.chance, 1), "Junk")
    world.run(days_later=1)
    world.drag(receipt, "INBOX")
    world.run()
    return [
        goes("Its mailings", mailings(10), 0.75),
        stays("Its receipts", streams.receipts(world.chance, 6)),
    ]


def undoing_a_day(world: World, size: Size) -> None:
    world.deliver(SPAM, size(180))
    world.run()
    world.expunge(world.find("INBOX", SPAM))
    world.command("undo", "1d")
    world.read(world.find("INBOX", SPAM))
    world.run()


def tidying_by_copy(world: World, size: Size, to: str) -> None:
    """A pass comes between the copy and the removal."""
    originals = world.find("Junk")[: size(160)]
    world.copy(originals, to)
    world.run()
    world.expunge(originals)
    world.run()


def accident_by_copy(world: World, size: Size) -> None:
    for source, target in (("INBOX", "Junk"), ("Junk", "INBOX")):
        originals = world.find(source, GOOD)
        world.copy(originals, target)
        world.run()
        world.flag(originals, "T")
        world.run()
        world.expunge(world.find(source, GOOD))


def client_rule(world: World, size: Size, act: Callable[[World, list[Path]], object]) -> None:
    """For ten days it acts on all new mail, before any pass."""
    for _ in range(5):
        act(world, world.deliver(SPAM, size(40)) + world.deliver(GOOD, size(20)))
        world.run(days_later=2)


def rule_after_the_pass(world: World, size: Size) -> None:
    """As a client's out-of-office rule does, which meets only the spam that was missed."""
    for _ in range(5):
        world.deliver(SPAM, size(40))
        world.deliver(GOOD, size(20))
        world.run(days_later=2)
        world.flag(world.find("INBOX", unread=True), "R")
    world.run()


def purged_junk(world: World, size: Size) -> None:
    world.expunge(world.find("Junk"))
    world.run()
    ordinary_days(world, size, days=6)


def restored(world: World, size: Size, *, redated: bool) -> None:
    """The backup is from before the last pass, so what that junked is in INBOX again."""
    world.deliver(SPAM, size(160))
    before = set(world.find("Junk"))
    world.run()
    world.drag(set(world.find("Junk")) - before, "INBOX")
    world.wait(1)
    world.renumber(redated=redated)
    world.run()


def holiday(world: World, size: Size) -> None:
    """Three weeks without a pass, and then all is marked read before the first."""
    world.wait(21)
    world.deliver(SPAM, size(160), read=True, age=10)
    world.deliver(GOOD, size(160), read=True, age=10)
    world.expunge(world.find("Junk"))
    world.run()


def renamed_junk(world: World, size: Size) -> None:
    world.rename("Junk", "Old 2026")
    world.deliver(SPAM, 1, "Junk")
    world.run()


def backscatter(world: World, size: Size) -> None:
    spam = world.take(SPAM, size(160)) * 2
    world.put("bounce", streams.bounces(world.chance, spam), read=True)
    world.run()
