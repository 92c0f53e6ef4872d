"""The events by name and group, each with its title, the mailbox it starts from and its twin."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.life import drags, events
from benchmarks.life.events import Happening
from benchmarks.life.stories import STORIES
from benchmarks.life.world import GOOD, SPAM, World


class Event(NamedTuple):
    title: str
    happen: Happening
    start: tuple[int, int] = (400, 200)  # good messages and spam, learned by a first pass
    twin: Happening = events.nothing


_SIX_DAYS, _TEN_DAYS = (partial(events.ordinary_days, days=days) for days in (6, 10))


def _opened(title: str, to: str, *, before_pass: bool = False) -> Event:
    happen = partial(events.opened_spam, to=to, before_pass=before_pass)
    return Event(f"For 20 days {title}", happen, twin=events.ordinary_days)


def _ruled(title: str, act: Callable[[World, list[Path]], object]) -> Event:
    happen = partial(events.client_rule, act=act)
    return Event(f"For 10 days a rule {title} all new mail", happen, twin=_TEN_DAYS)


def _tidied(to: str, number: int, at_a_time: int) -> Event:
    pace = "at once" if number == at_a_time else f"{at_a_time} at a time"
    happen = partial(events.tidying, to=to, number=number, at_a_time=at_a_time)
    return Event(f"{number} of Junk go to `{to}`, {pace}", happen)


def _recent(title: str, happen: Happening) -> Event:
    return Event(title, happen, start=(200, 80))


_FLOODS = {
    "alerts": Event("1,000 cron alerts arrive and are read", events.read_alerts),
    "alerts-hosts": Event("1,000 alerts from 500 hosts", partial(events.read_alerts, hosts=500)),
    "notices": Event("1,000 notices from changing senders stay unread", events.unread_notices),
    "newcomer-floods": Event(
        "A newcomer has 2,500 notices, and a wave of 2,500", events.newcomer_with_floods
    ),
    "wave-500": Event("A wave of 500 lands in Junk", events.wave),
    "wave-padded": Event(
        "A wave of 1,000, padded with random words", partial(events.wave, number=1000, padding=60)
    ),
    "daily-floods": Event(
        "150 notices and 150 of a wave, three times", events.daily_floods, twin=_SIX_DAYS
    ),
    "backscatter": Event("320 bounces that quote spam are read", events.backscatter),
    "spam-backlog": Event(
        "180 varied spam land in Junk", partial(events.backlog, kind=SPAM, folder="Junk")
    ),
    "good-backlog": Event(
        "180 good messages are read", partial(events.backlog, kind=GOOD, folder="INBOX")
    ),
}
_GUESSES = {
    "opened-trash": _opened("missed spam is opened and goes to Trash", "Trash"),
    "opened-archived": _opened("missed spam is opened, and Delete only archives", "Archive"),
    "all-opened": _opened("all spam is opened first, and archived", "Archive", before_pass=True),
    "old-archived": Event(
        "An INBOX with 150 old spam is archived",
        partial(events.old_spam, read=False, archived=True),
    ),
    "old-read": Event(
        "150 old spam were read before the first pass",
        partial(events.old_spam, read=True, archived=False),
    ),
    "old-unread": Event("150 old unread spam, while Junk has 5", events.old_spam_before_junk_fills),
    "kept-spam": Event("Spam is kept in `Evidence`", partial(events.kept_spam, folder="Evidence")),
    "trash-unknown": Event(
        "Trash is unflagged and named `Sbwriel`", partial(events.unflagged_trash, name="Sbwriel")
    ),
    "misfiled": Event("30 good messages lie among 100 spam in Junk", events.misfiled, (400, 100)),
    "invoice": Event(
        "One invoice lies in a Junk of 15",
        partial(events.misfiled_invoice, dmarc="pass"),
        (400, 14),
    ),
    "invoice-unsigned": Event(
        "The same, where the provider reports no authentication",
        partial(events.misfiled_invoice, dmarc=""),
        (400, 14),
    ),
    "holiday": Event("After a holiday, 320 messages are marked read unsorted", events.holiday),
    "rule-flags": _ruled("flags", lambda world, new: world.flag(new, "F")),
    "rule-copies": _ruled("copies", lambda world, new: world.copy(new, "Backup")),
    "rule-answers": Event(
        "For 10 days a rule answers what a pass has left",
        events.rule_after_the_pass,
        twin=_TEN_DAYS,
    ),
}
_BULK = {
    "accident": Event(
        "INBOX goes to Junk, and back after a pass",
        partial(events.there_and_back, source="INBOX", target="Junk"),
    ),
    "accident-unnoticed": Event("INBOX goes to Junk, and stays there", events.unnoticed_accident),
    "accident-late": Event(
        "INBOX goes to Junk, and back after ten days",
        partial(events.there_and_back, source="INBOX", target="Junk", days=10),
    ),
    "accident-all-back": Event(
        "INBOX goes to Junk, and all Junk comes back", events.accident_and_all_back
    ),
    "copy-accident": Event("INBOX goes to Junk and back, by COPY", events.accident_by_copy),
    "junk-and-back": Event(
        "Junk goes to INBOX, and back",
        partial(events.there_and_back, source="Junk", target="INBOX"),
    ),
    "tidy-50": _tidied("Old", 150, 50),
    "tidy-1": _tidied("Stuff", 30, 1),
    "tidy-inbox": _tidied("INBOX", 30, 3),
    "tidy-among": Event(
        "100 of Junk go to a full `Archive`, 5 at a time",
        partial(events.tidying_among_good_mail, number=100, at_a_time=5),
    ),
    "tidy-few": Event(
        "9 of Junk go to a full `Archive`, 1 at a time",
        partial(events.tidying_among_good_mail, number=9, at_a_time=1),
    ),
    "copy-inbox": Event(
        "160 of Junk go to INBOX by COPY", partial(events.tidying_by_copy, to="INBOX")
    ),
    "undo-day": Event("`undo 1d` brings back the junked of 180 spam", events.undoing_a_day),
    "careless-rescue": Event(
        "120 mistakes are rescued, and 40 spam with them", events.careless_rescue
    ),
}
_VERDICTS = {
    "clean-up": Event(
        "Opened spam is junked every six days", events.weekly_clean_up, twin=events.ordinary_days
    ),
    "rescue": Event(
        "15 of 23 in Junk are rescued, while 500 are archived",
        partial(events.rescue_of_most_of_junk, archived=500),
    ),
    "mass-rescue": Event("60 unrelated mistakes are rescued at once", events.mass_rescue),
    "mailings": Event("Two of a shop's 300 read mailings are junked", events.ending_mailings),
    "mailings-rotating": Event(
        "The same, from numbered addresses", partial(events.ending_mailings, rotating=True)
    ),
    "misdragged": Event("180 good messages are dragged to Junk, 15 at a time", events.misdragged),
}
_SERVER = {
    "reports": Event("Junk holds another filter's reports", events.reports),
    "purged": Event("The provider empties Junk", events.purged_junk, twin=_SIX_DAYS),
    "restored": Event(
        "Yesterday's backup is restored, with new UIDs and arrival times",
        partial(events.restored, redated=True),
    ),
    "junk-renamed": Event("Junk is renamed, and a new one made", events.renamed_junk),
}
_DRAGS = {
    "shop": _recent(
        "Two of a shop's offers, after ten were read", partial(drags.shop, kept=10, headers={})
    ),
    "shop-unread": _recent("Its first two, unread", partial(drags.shop, kept=0, headers={})),
    "shop-references": _recent(
        "Two after ten, where all mail has References, as behind Proton Bridge",
        partial(drags.shop, kept=10, headers={"References": "<{}@protonmail.internalid>"}),
    ),
    **{
        name: _recent(story["title"], partial(drags.story, name=name))
        for name, story in STORIES.items()
    },
    "pitches": _recent(STORIES["pitches"]["title"], drags.pitches),
    "spanish": _recent("The provider puts a dozen real spam in Spanish in Junk", drags.spanish),
    "bomb": _recent("400 greetings of a subscription bomb", drags.subscription_bomb),
    "scams": _recent("30 real spam and phishing", drags.real_scams),
}
_PROVIDER = {
    "providers-junk": _recent(
        "Mail lands in the provider's Junk, with `rescue` and `unsure` on", drags.providers_junk
    ),
    "first-day": _recent("The first day of `mailings`", drags.first_day_of_mailings),
}

ON_RECENT_MAIL = _DRAGS | _PROVIDER
EVENTS = _FLOODS | _GUESSES | _BULK | _VERDICTS | _SERVER | ON_RECENT_MAIL
GROUPS = {
    "main": """alerts wave-500 opened-archived old-read old-unread misfiled accident tidy-among
        mass-rescue""".split(),
    "floods": [*_FLOODS],
    "guesses": [*_GUESSES],
    "bulk": [*_BULK],
    "verdicts": [*_VERDICTS],
    "server": [*_SERVER],
    "drags": [*_DRAGS],
    "provider": [*_PROVIDER],
}
