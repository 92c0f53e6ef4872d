"""The OAuth 2 flows: device (RFC 8628), loopback redirect with PKCE (RFC 8252), and refresh."""

import contextlib
import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

import requests
from authlib.integrations.requests_client import OAuth2Session, OAuthError

from imapsort.config.settings import Account, OAuth
from imapsort.credentials.grant import Grant
from imapsort.errors import ImapsortError, NetworkError, legible

_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_BROWSER_SECONDS = 600
_LONGEST_QUOTE = 400
_NAME_THE_TENANT = "set `tenant` under `oauth` to the application's Directory (tenant) ID"
# By the number of the AADSTS error. Microsoft may change these, so its own words are shown too.
_MICROSOFT_CURES = {
    "50059": _NAME_THE_TENANT,
    "50194": _NAME_THE_TENANT,
    "9002331": "set `tenant: consumers` under `oauth`, as the application is for personal accounts",
    "7000218": "switch on 'Allow public client flows' for the application",
}


def refresh(account: Account, refresh_token: str) -> Grant:
    assert account.oauth
    with _session(account) as session:
        reply = session.refresh_token(account.oauth.token_url, refresh_token=refresh_token)
        return _grant(reply)


def device_flow(account: Account, show: Callable[[str, str], None]) -> Grant:
    """`show` gets the address to visit, and the code to enter there."""
    oauth = account.oauth
    assert oauth
    with _session(account) as session:
        request = {"client_id": oauth.client_id, "scope": oauth.scope}
        offer = session.post(oauth.device_url, data=request, withhold_token=True).json()
        if "error" in offer:
            raise OAuthError(offer["error"], offer.get("error_description"))
        show(offer["verification_uri"], offer["user_code"])
        interval = float(offer.get("interval", 5))
        deadline = time.monotonic() + float(offer["expires_in"])
        while time.monotonic() < deadline:
            time.sleep(interval)
            try:
                return _grant(
                    session.fetch_token(
                        oauth.token_url, grant_type=_DEVICE_GRANT, device_code=offer["device_code"]
                    )
                )
            except OAuthError as error:
                if error.error == "slow_down":
                    interval += 5
                elif error.error != "authorization_pending":
                    raise
        raise OAuthError("expired_token")


def browser_flow(account: Account, show: Callable[[str], None]) -> Grant:
    """`show` gets the address to open in a browser on this machine."""
    assert account.oauth
    state, verifier = secrets.token_urlsafe(), secrets.token_urlsafe(48)
    answer: dict[str, str] = {}

    def receive(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        query = dict(parse_qsl(environ["QUERY_STRING"]))
        expected = query.get("state") == state
        if expected:
            answer.update(query)
        respond("200 OK" if expected else "404 Not Found", [("Content-Type", "text/plain")])
        return [b"You can close this page and return to imapsort." if expected else b""]

    server = make_server("127.0.0.1", 0, receive, handler_class=_QuietHandler)
    with server, _session(account) as session:
        session.redirect_uri = f"http://{_redirect_host(account.oauth)}:{server.server_port}/"
        url, _ = session.create_authorization_url(
            account.oauth.authorize_url, state, verifier, login_hint=account.username
        )
        show(url)
        server.timeout = 1
        deadline = time.monotonic() + _BROWSER_SECONDS
        while not answer and time.monotonic() < deadline:
            server.handle_request()
        if "code" not in answer:
            raise OAuthError(
                answer.get("error", "no answer from the browser"), answer.get("error_description")
            )
        return _grant(
            session.fetch_token(
                account.oauth.token_url,
                grant_type="authorization_code",
                code=answer["code"],
                code_verifier=verifier,
            )
        )


def _redirect_host(oauth: OAuth) -> str:
    """RFC 8252 prefers the address, but Microsoft's portal lets people register only the name."""
    is_microsoft = re.search(
        r"microsoftonline\.|outlook\.office", f"{oauth.token_url} {oauth.scope}"
    )
    return "localhost" if is_microsoft else "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    timeout = 5  # browsers open spare connections and say nothing on them

    def handle(self) -> None:
        with contextlib.suppress(OSError):
            super().handle()

    def log_message(self, *_: object, **__: object) -> None:
        """The request line holds the authorisation code."""


@contextlib.contextmanager
def _session(account: Account) -> Iterator[Any]:
    oauth = account.oauth
    assert oauth
    session = OAuth2Session(
        oauth.client_id,
        oauth.client_secret,
        token_endpoint_auth_method="client_secret_post" if oauth.client_secret else "none",
        scope=oauth.scope,
        code_challenge_method="S256",
        default_timeout=account.timeout,
    )
    try:
        with session:
            yield session
    except OAuthError as error:
        raise _refusal(error) from None
    except (requests.RequestException, LookupError, TypeError, ValueError) as error:
        raise NetworkError(
            f"No usable answer from the OAuth provider ({type(error).__name__}); "
            "check the network and the `oauth` settings."
        ) from None


def _refusal(error: OAuthError) -> ImapsortError:
    description = re.split(r"[\r\n]|Trace ID:", str(error.description or ""))[0]
    said = f"{error.error}: {description}" if description else str(error.error)
    code = re.search(r"AADSTS(\d+)", said)
    cure = _MICROSOFT_CURES.get(code[1] if code else "", "check `client_id`")
    # Some providers quote the token that they turn down.
    said = re.sub(r"[\w.~+/=*!$-]{40,}", "***", said)
    return ImapsortError(
        f"The OAuth provider refused ({legible(said[:_LONGEST_QUOTE])}); {cure}, and run "
        "`imapsort login` to grant access again."
    )


def _grant(reply: Mapping[str, Any]) -> Grant:
    if not reply.get("refresh_token"):
        raise OAuthError("it gave no refresh token")
    expires_at = time.time() + float(reply.get("expires_in", 3600))
    return Grant(reply["access_token"], reply["refresh_token"], expires_at)
