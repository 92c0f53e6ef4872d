"""The message that tells the `digest_to` account of another that has stopped sorting."""

from collections.abc import Sequence

from imapsort.digest.harmless import harmless
from imapsort.digest.render import headers

_NAME, _PARAGRAPH = 40, 1000  # characters
_ADVICE = (
    "Its mail is still delivered, but spam may be left in its inbox. Where imapsort runs, "
    "`imapsort status` shows how each account is doing, and `imapsort doctor` tests their logins."
)
_ONCE = "You get this message once. Your digests, if you have them, mention the stop until it ends."


def stop_message(
    account: str, paragraphs: Sequence[str], to: str, now: float, message_id: str
) -> bytes:
    """Seven-bit, with CRLF. The paragraphs may quote a server."""
    message = headers(to, f"{harmless(account, _NAME)} has stopped sorting", now, message_id)
    text = "\n\n".join([*(harmless(each, _PARAGRAPH) for each in paragraphs), _ADVICE, _ONCE])
    message.set_content(f"{text}\n", cte="quoted-printable")
    return message.as_bytes()
