"""What a mailbox learns of its lists and banners reaches the reader in the next pass."""

from imapsort.mail.reader import read
from tests.support.mail import ham
from tests.support.mailbox import SEEN

BANNER = "Harbour Ltd's helpdesk asks all staff to think before they act on this."


def post(club, dmarc):
    results = f"dkim=pass header.d={club}.example; dmarc={dmarc}"
    return ham(
        on_top=f"Authentication-Results: mx.home.example; {results}\r\nList-Id: <a.{club}.example>"
    )


def test_lists_and_banners_are_learned_from_the_first_pass(mailbox, untrained):
    letters = [ham(sender=f"a@firm{n}.example", body=f"{BANNER}\r\n{n} boxes") for n in range(8)]
    mailbox.deliver_all([*letters, post("club", "pass"), post("club", "pass")], flags=[SEEN])
    untrained.run()
    new = [post("club", "fail (p=reject)"), post("other", "fail (p=reject)")]
    mailbox.deliver_all(
        [*new, ham(sender="a@new.example", body=f"{BANNER}\r\nLunch?")], flags=[SEEN]
    )

    untrained.run()

    with untrained.state() as state:
        records = [state.ledger.get(read(raw).key) for raw in new]
        texts = [message.text for message in state.examples.latest_good_mail(20)]
    assert [record.authenticity for record in records] == ["unknown", "forged"]
    assert "Lunch?" in texts
