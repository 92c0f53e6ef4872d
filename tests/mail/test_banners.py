"""What an employer's server adds is not read as the sender's words. The mail is model-written."""

import pytest

from imapsort.mail.delivery import Delivery, learn
from imapsort.mail.reader import read

UNUSUAL = "Tämä on Harbour Oy:n tietoturvatiimin tervehdys. Mieti ennen kuin toimit, kiitos!"


def message(text, subject="Lunch", sender="a@b.example", delivery=None, header=""):
    raw = f"{header}From: {sender}\r\nSubject: {subject}\r\n\r\n{text}".encode()
    return read(raw, delivery or Delivery()).message


@pytest.mark.parametrize(
    "banner",
    [
        "CAUTION: This email originated outside of Harbour. Do not open any attachments.",
        "[ EXTERNAL ]",
        "External Email - Use Caution.",
        "External email: Use caution opening links or attachments",
        "This Message Is From an External Sender\r\n\r\nIt is mail from outside your company.",
        "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Bitte öffnen Sie keine Anhänge.",
        "Ce message provient de l'extérieur. N'ouvrez pas les pièces jointes d'un inconnu !",
        "注意：このメールは社外から送信されました。添付ファイルを開かないでください。",
    ],
)
def test_a_usual_banner_is_left_out(banner):
    assert message(f"{banner}\r\n\r\nHi Sam, lunch. At noon?").text == "Hi Sam, lunch. At noon?"
    page = message(f"<div>{banner}</div>Hi Sam, lunch.", header="Content-Type: text/html\r\n")
    assert page.text == "Hi Sam, lunch."


@pytest.mark.parametrize(
    "text",
    [
        "Our external auditor sent an email. Could you answer it?",
        "Warning: 5 external messages are held. Open the attachment to release them.",
        "External drives: half price until Sunday.",
    ],
)
def test_a_senders_own_words_stay(text):
    assert message(text).text == text


def test_microsofts_note_on_a_first_contact_is_left_out():
    link = "<a href='https://aka.ms/LearnAboutSenderIdentification'>Waarom dit belangrijk is</a>"
    html = f"<p>U ontvangt niet vaak e-mail van a@b.example. {link}</p><p>Hoi Sam</p>"
    found = message(html, header="Content-Type: text/html\r\n")

    assert (found.text, found.links) == ("Hoi Sam", ())


@pytest.mark.parametrize(
    ("subject", "bare"),
    [
        ("[EXTERNAL] Re: [EXT] Lunch", "Re: Lunch"),
        ("EXTERNAL: Lunch", "Lunch"),
        ("*** Externe E-Mail *** [SPAM] Lunch", "Lunch"),
        ("[next] (external drive) Lunch", "[next] (external drive) Lunch"),
    ],
)
def test_a_usual_tag_is_left_out(subject, bare):
    assert message("Hello", subject).subject == bare


def test_any_banner_and_tag_are_learned_from_unrelated_senders():
    def good_mail(sites, header=""):
        return [
            message(
                f"{UNUSUAL}\r\n{word} Sam",
                f"[Ulkoa] {word}",
                f"a@{n % sites}.example",
                None,
                header,
            )
            for n, word in enumerate(["Hei", "Hello", "Hei", "Moi"] * 2)
        ]

    learned = learn(Delivery(), good_mail(sites=8))
    remembered = learn(learned, [])
    found = message(f"{UNUSUAL} Hei, osta nyt", "Re: [Ulkoa] Tarjous", delivery=remembered)

    assert (found.subject, found.text) == ("Re: Tarjous", "Hei, osta nyt")
    for related in (good_mail(sites=2), good_mail(8, "List-Id: <talk.club.example>\r\n")):
        assert not any(learn(Delivery(), related)[2:])
