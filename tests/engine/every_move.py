"""An account with every key set, and mail that makes each kind of move."""

from imapsort.demo.samples import Kind, compose
from tests.support import mail
from tests.support.mailbox import DAY, SEEN

CLOSE_CALL = "A close call"
FRIEND = "friend@pals.example"
KEYS = {
    "unsure": "Maybe",
    "mark_read": True,
    "rescue": True,
    "file_into": ["News"],
    "digest": "daily",
}
BIRDS = Kind(
    "letter@birds.example",
    "Sightings, week {n}|Nest report {n}",
    "A heron stood by the weir.|The swifts are back over the church.|We ringed {n} finches.|"
    "Bring binoculars to the marsh hide.|Two owls were heard at dusk.|The feeders need filling.",
)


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
