"""A shop that sends its offers and its notices in the same way. Model-written, and never fitted."""

from email.message import EmailMessage

from tests.support import mail

FOOTER = (
    "Shop women, men and kids. Free shipping over $50. Follow us for the latest styles. You are "
    "receiving this email because you signed up at Alder Goods. Unsubscribe. Privacy policy."
)
OFFERS = [
    ("Autumn knits have landed", "Discover our softest jumpers yet, in ten new colours."),
    ("48 hours only: 30% off boots", "Our best sellers are on sale until Sunday. Shop now."),
    ("Gifts they will love", "From stocking fillers to showstoppers, explore the gift guide."),
    ("This month in the garden", "Our editors' favourite ideas, tips and stories for spring."),
    ("Nur heute: 20 % Rabatt auf alles", "Entdecke unsere Neuheiten und spare beim Einkauf."),
    ("Last chance for clearance deals", "Save up to 60% on hundreds of styles before they go."),
]
NOTICES = [
    ("Your sign-in code", "Use 771402 to finish signing in. It is valid for five minutes."),
    ("We could not take your payment", "Your card was declined for order 5510. Please update it."),
    (
        "Recall of the lamp that you bought",
        "It may overheat. Stop using it, and we will refund you.",
    ),
    ("Tomorrow's flight is cancelled", "We are sorry. Choose another flight for booking QX71B."),
    ("Změna hesla", "Požádali jste o obnovení hesla. Odkaz platí jednu hodinu."),
    ("Slaptažodžio atkūrimas", "Gavome prašymą pakeisti jūsų paskyros slaptažodį."),
]


def sent(subject, text, sender="hello@alder.example", **headers):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "me@example.org", subject
    message["Message-ID"] = f"<{mail.chance.getrandbits(64)}@alder.example>"
    message["List-Unsubscribe"] = "<https://alder.example/leave>"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    images = "".join(f'<img src="https://alder.example/{number}.png">' for number in range(6))
    message.set_content(f"{images}<p>{text}</p><p>{FOOTER}</p>", subtype="html")
    return message.as_bytes()
