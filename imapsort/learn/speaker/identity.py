"""Who speaks: the one value that history, protection, mailings and filing go by."""

from typing import NamedTuple

from imapsort.learn.speaker.places import home_of
from imapsort.mail.message import Message


class Speaker(NamedTuple):
    key: str  # the same for all of one speaker's mail; "" if nobody can be named
    address: str  # where that speaker is reached
    site: str  # the speaker's own domain; "" if strangers share it
    is_carried: bool  # a service sent it for someone else, in a template that many share


def speaker_of(message: Message) -> Speaker:
    home = home_of(message)
    site = "" if home.is_open or home.is_hosted else home.site
    return Speaker(message.sender, message.sender, site, is_carried=False)
