"""Sample mail, made up for imapsort. Every address is under a domain reserved for examples."""

import random
from dataclasses import dataclass
from email.utils import formatdate

ADDRESS = "you@home.example"


@dataclass(frozen=True)
class Template:
    """Senders, subjects and sentences that go together. `{n}` stands for a number."""

    senders: str
    subjects: str
    sentences: str


GOOD = (
    Template(
        "planning@office.example|builds@office.example|accounts@office.example",
        "Minutes of meeting {n}|Draft {n} of the budget|Review moved to room {n}|Release {n} notes",
        "The minutes of our meeting are attached.|Could you review the draft before Thursday?|"
        "We moved the planning meeting to room {n}.|The team agreed on the agenda for next week.|"
        "Thanks for your notes on the report.|Figures for the quarter are on page {n}.|"
        "Let me know if that time suits you.|The project is on schedule so far.",
    ),
    Template(
        "secretary@choir.example|rota@allotments.example|office@school.example",
        "Rehearsal {n} is on Tuesday|Watering rota, week {n}|Lifts for trip {n}|Picnic by pond {n}",
        "We meet at the hall at seven.|Please bring your own cup and some cake.|"
        "Who can water the beans while I am away?|It was lovely to see everyone on Sunday.|"
        "There are {n} of us so far.|If it rains we will go indoors.|The keys are in the shed.",
    ),
    Template(
        "loans@library.example|orders@bookshop.example|tickets@railway.example",
        "Loan {n} is due on Friday|Order {n} is on its way|Booking {n} is confirmed",
        "Your reference is {n}.|You can collect it at the front desk.|We open from nine to five.|"
        "This message is your receipt.|Reply if anything is wrong.|It should reach you on Monday.",
    ),
)
SPAM = (
    Template(
        "winner@prize{n}.example|claims@lucky{n}.example",
        "You have WON ${n},000!|Claim your prize of ${n},000 now|FINAL NOTICE: reward {n} waiting",
        "Congratulations, you are our lucky winner!|Claim your cash prize now!|"
        "Send your bank details to release ${n},000.|Act now, this offer expires in 24 hours!|"
        "Click http://prize{n}.example/claim today!|It is 100% free and guaranteed!",
    ),
    Template(
        "deals@pills{n}.example|sale@watches{n}.example",
        "Cheap pills, {n} for $9!|Luxury watches from ${n}!|HUGE sale: save ${n} today",
        "Lowest prices, no prescription needed!|Save 90% today only!|Free shipping, buy now!|"
        "Click http://sale{n}.example/buy for your discount!|Limited offer, act now!",
    ),
    Template(
        "security@verify{n}.example|alert@account{n}.example",
        "URGENT: account suspended (case {n})|Verify your password now (case {n})",
        "Dear customer, your account is suspended!|Verify your password immediately.|"
        "Click http://verify{n}.example/login to restore access.|Act now or lose everything!",
    ),
)
PHISHING = Template(
    "PayPal Security <service@paypa1-help.example>",
    "Your account has been limited",
    "Dear customer, we noticed unusual activity on your account.|"
    "Verify your password and card within 24 hours, or it will be suspended.|"
    "Click http://192.0.2.7/paypal/login to restore access.|The PayPal Security Team",
)
NEWSLETTER = Template(
    "The Bird Letter <letter@birds.example>",
    "The Bird Letter, issue {n}",
    "The swifts are back over the old town.|Our count found {n} waders on the estuary.|"
    "This week's walk starts at the hide.|A reader asks how to tell the two owls apart.|"
    "Past issues are at https://birds.example/letter.|Nest boxes should face north or east.",
)
# A mild one and a pushy one, so that one or the other is a close call.
PITCHES = (
    Template(
        "growth@outreach.example",
        "Quick question",
        "I came across your website last week.|We help teams like yours find more leads.|"
        "Could I send over some notes on that?|Let me know if Thursday suits you.",
    ),
    Template(
        "sales@outreach.example",
        "An idea for your website",
        "I came across your website last week.|We help firms like yours get more leads.|"
        "Could I send over a short review?|Let me know if Thursday suits you.",
    ),
)


def compose(kind: Template, chance: random.Random) -> bytes:
    def filled(template: str) -> str:
        return template.replace("{n}", str(chance.randrange(10, 1000)))

    sender = filled(chance.choice(kind.senders.split("|")))
    domain, serial = sender.partition("@")[2].rstrip(">"), f"{chance.getrandbits(48):x}"
    lines = [
        f"Received: from mail.{domain} by mx.home.example id {serial}; {formatdate()}",
        f"Message-ID: <{serial}@{domain}>",
        f"Date: {formatdate()}",
        f"From: {sender}",
        f"To: {ADDRESS}",
        f"Subject: {filled(chance.choice(kind.subjects.split('|')))}",
        "",
        *map(filled, chance.sample(kind.sentences.split("|"), 4)),
    ]
    return "".join(f"{line}\r\n" for line in lines).encode()
