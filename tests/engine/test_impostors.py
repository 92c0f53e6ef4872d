"""Mail that poses as someone known, and what ties a message to the user. It is model-written."""

import pytest

from imapsort.engine.standing import Standings
from imapsort.learn.speaker.identity import speaker_of
from imapsort.mail.reader import read
from imapsort.rules.facts import Record
from tests.support.mail import authentication, ham, many
from tests.support.mailbox import SEEN, message_id

ME, CLIENT = "Robin Vale <you@home.example>", "Ann Lee <ann@millbrook.example>"
PASS, FAIL = authentication("pass"), authentication("fail")
LIST = "List-Post: <mailto:talk@club.example> | To: talk@club.example"

SURE = [
    "Ann Lee <ann@milbrook.example>",
    "Ann Lee <ann@rnillbrook.example>",
    '"Lee, Ann" <a.lee@millborok.example>',
    "Ann Lee <ann@xn--millbrk-f1aa.example>",
    f"Ann Lee <ann@mill-brook.example> | {LIST}",
    "Robin Vale <you@horne.example>",
    f"{CLIENT} | {FAIL}",
]
PERHAPS = [
    "Ann Lee <ann@millbrook.test>",
    "Dr Ann M. Lee <office771@gmail.com>",
    "ann.lee@outlook.com",
    "Ann Lee via Gmail <office771@gmail.com>",
    "Ann Lee <office@hacked.example> | Reply-To: office771@gmail.com",
    '"ann@millbrook.example" <office@hacked.example>',
    "Accounts <accounts@millbrok.example>",
    "Accounts <accounts@millbrook.test>",
    f"{CLIENT} | Reply-To: ann@millbrook-billing.example",
    f"{CLIENT} | {FAIL} | {LIST}",
    f"Mum <mum@gmail.com> | {FAIL}",
    "Robin Vale <chief771@gmail.com>",
    "Mum <new.phone@gmail.com>",
    "Kai Berg <berg771@gmail.com>",
    "Eva Novak <eva@riverside.example>",  # the user's one letter may be what is misspelt
]
HONEST = [
    CLIENT,
    f"{CLIENT} | {PASS} | Reply-To: ann@gmail.com",
    f"{CLIENT} | {LIST} | Reply-To: talk@club.example",
    "Ann Lee <a.lee@sales.millbrook.example>",
    "Bob Roy <bob@millbrook.example>",
    "Bob Roy <bob@millbrook.test>",
    "Ann Lee (via Google Docs) <drive-shares-dm-noreply@google.com>",
    "Ann Lee <notifications@tracker.example>",
    "Ann Lee <relay@forwarder.example> | Reply-To: ann@millbrook.example",
    f"Ann Lee <lee@gmail.com> | {LIST}",
    "Ann Lee <lee@gmail.com> | In-Reply-To: {sent}",
    "Ann <ann771@gmail.com>",
    "Mum <m.um+x@googlemail.com>",
    f"{ME} | {FAIL}",
]


@pytest.fixture
def sent(mailbox, sorter):
    """A letter to the client, in a mailbox that knows people in every way."""
    (sorter.folder / "book.vcf").write_text("BEGIN:VCARD\nFN:Mum\nEMAIL:mum@gmail.com\nEND:VCARD\n")
    sorter.configure(contacts="book.vcf")
    letters = many(ham, 2, sender=ME, to=CLIENT)
    mailbox.deliver_all([*letters, ham(sender=ME, to="Eva Novak <eva@riversde.example>")], "Sent")
    for sender in (CLIENT, "Kai Berg <kai.berg@fjord.example>"):
        mailbox.deliver_all(many(ham, 3, sender=sender, on_top=PASS), flags=[SEEN])
    sorter.run()
    return message_id(letters[0]).decode()


def message(headers, text="Hello"):
    return read(f"From: {headers}\n\n{text}".replace(" | ", "\n").encode()).message


def test_impostors_are_told_from_honest_mail(sorter, sent):
    with sorter.state() as state:
        standings, found = Standings(state.senders, state.account), {}
        for headers in [*SURE, *PERHAPS, *HONEST]:
            each = message(headers.format(sent=sent))
            record = Record(b"", 0, each.sender, each.authenticity, speaker=speaker_of(each).key)
            impostor = standings.impostor(record, each)
            found[headers] = impostor and impostor.is_sure

    assert found == dict.fromkeys(SURE, True) | dict.fromkeys(PERHAPS, False) | dict.fromkeys(
        HONEST
    )


def test_a_sure_impostor_is_junked_and_a_possible_one_set_aside(mailbox, sorter, sent):
    sorter.configure(unsure="Unsure")
    sure, real = ham(sender=SURE[0], on_top=PASS), ham(sender=CLIENT, on_top=PASS)
    namesake = ham(sender="Ann Lee <lee771@gmail.com>")
    mailbox.deliver_all([sure, namesake, real])

    sorter.run()

    assert list(map(mailbox.folder_of, [sure, namesake, real])) == ["Junk", "Unsure", "INBOX"]
    assert "Ann Lee (usually ann@millbrook.example)" in sorter.json("log")[-1]["reason"]


def test_reading_and_answering_an_impostor_does_not_silence_the_warning(mailbox, sorter, sent):
    first, second = many(ham, 2, sender="Ann Lee <lee771@gmail.com>")
    mailbox.deliver(first)
    sorter.run()
    mailbox.mark(first, SEEN)
    answers = f"In-Reply-To: {message_id(first).decode()}"
    mailbox.deliver(ham(sender=ME, to="lee771@gmail.com", on_top=answers), "Sent")
    mailbox.deliver(second)

    sorter.run()

    assert [each["action"] for each in sorter.json("log")[-2:]] == ["warned", "warned"]


def test_only_what_the_user_wrote_ties_a_message_to_them(mailbox, sorter, sent):
    mailbox.deliver(ham(sender=ME, to="help@one.atlassian.net, pat@gmail.com"), "Sent")
    sorter.run()
    bounce = "mailer-daemon@far.example | References: {}"

    with sorter.state() as state:
        ties = Standings(state.senders, state.account).ties

        assert ties(message(f"a@far.example | In-Reply-To: {sent}")).replies_to_user
        assert not ties(message("a@far.example | In-Reply-To: <1@far.example>")).replies_to_user
        assert ties(message("bob@millbrook.example")).wrote_to_domain
        assert not ties(message("help@two.atlassian.net")).wrote_to_domain
        assert not ties(message("sam@gmail.com")).wrote_to_domain
        assert ties(message(bounce.format("<1@bad.example>"))).bounces_unsent_mail
        assert not ties(message(bounce.format(sent))).bounces_unsent_mail
        renumbered = message(bounce.format("<1@relay.example>"), "<pat@gmail.com>: no such user")
        assert not ties(renumbered).bounces_unsent_mail


def test_no_bounce_is_called_unsent_where_sent_mail_is_not_kept(mailbox, untrained):
    mailbox.deliver_all(many(ham, 3, sender=ME, to=CLIENT), "Sent", days_ago=400)
    mailbox.deliver(ham())
    untrained.run()

    with untrained.state() as state:
        bounce = message("mailer-daemon@far.example | References: <1@bad.example>")
        assert not Standings(state.senders, state.account).ties(bounce).bounces_unsent_mail


def test_a_name_goes_when_its_card_does(sorter, sent):
    (sorter.folder / "book.vcf").write_text("BEGIN:VCARD\nFN:Dad\nEMAIL:dad@gmail.com\nEND:VCARD\n")

    sorter.run()

    with sorter.state() as state:
        found = state.senders.filed_under(["mum", "dad", "ann lee"])
    assert sorted(name for name, _ in found) == ["Ann Lee", "Dad"]
