"""An account with every key set, and mail that makes each kind of move."""

from dataclasses import replace

from imapsort.demo.samples import Template, compose
from tests.support import mail
from tests.support.mailbox import DAY, SEEN

CLOSE_CALL = "A close call"
FRIEND = "friend@pals.example"
KEYS = {
    "unsure": "Maybe",
    "mark_read": True,
    "rescue": True,
    "file_into": ["News"],
    "mailings": "Offers",
    "digest": "daily",
}
BIRDS = Template(
    "letter@birds.example",
    "Sightings, week {n}|Nest report {n}",
    "A heron stood by the weir.|The swifts are back over the church.|We ringed {n} finches.|"
    "Bring binoculars to the marsh hide.|Two owls were heard at dusk.|The feeders need filling.",
)
SHOP = Template(
    "The Garden Shop <news@garden.example>",
    "New this week: {n} bulbs for spring|Our autumn collection: {n} ideas for your garden",
    "Discover this season's new arrivals.|Shop the collection online or in store.|"
    "Members enjoy free delivery this weekend.|See our top picks for small gardens.|"
    "Browse {n} new plants, pots and gifts.|View this newsletter in your browser.",
)


def mailing(sender="The Garden Shop <news@garden.example>"):
    unsubscribe = "List-Unsubscribe: <https://garden.example/leave>"
    headers = f"{mail.authentication('pass')}\r\n{unsubscribe}\r\n"
    return headers.encode() + compose(replace(SHOP, senders=sender), mail.chance)


def from_a_stranger(**fields):
    """A real letter, which `rescue` takes from the provider's Junk to the unsure folder."""
    usual = {
        "sender": "Ines Roth <ines@roth-joinery.example>",
        "subject": "The shelves for your study",
        "body": "Hello, thanks for your call yesterday. I could come and measure the room on "
        "Thursday afternoon, if that suits you. Best wishes, Ines",
    }
    return mail.ham(on_top=mail.authentication("pass"), **usual | fields)


def news(number=None):
    return [compose(BIRDS, mail.chance) for _ in range(number)] if number else news(1)[0]


def close_call():
    """With the fixture `close_calls`."""
    return mail.spam(subject=CLOSE_CALL)


def from_a_friend():
    return mail.ham(sender=FRIEND, on_top=mail.authentication("pass"))


def furnish(mailbox):
    """What filing and `rescue` learn from."""
    mailbox.create("News")
    mailbox.deliver_all(news(12), "News", [SEEN], days_ago=2)
    mailbox.deliver(mail.ham(sender="you@home.example", to=FRIEND), "Sent", days_ago=2)


def make_digest_due(sorter):
    with sorter.state() as state:
        last, long_ago = state.memos.digests.get(), sorter.mailbox.now() - 2 * DAY
        state.memos.digests.put(last._replace(made_at=long_ago, empty_at=None))


def is_digest(identity):
    return identity.endswith(b"@imapsort.invalid>")
