"""End to end: Dovecot's oauth2 passdb, and a token server on loopback."""

import concurrent.futures
import re
import subprocess

import pytest
import requests

from imapsort.config.oauth import OAUTH_ENDPOINTS
from imapsort.config.settings import Account, OAuth
from imapsort.credentials import oauth
from imapsort.errors import ImapsortError
from tests.support import servers
from tests.support.mail import spam
from tests.support.oauth_server import CLIENT_ID, OAuthServer
from tests.support.sorter import eventually


@pytest.fixture(scope="module")
def provider():
    with OAuthServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def server(start, provider):
    passdb = "passdb {\n driver = oauth2\n mechanisms = xoauth2\n args = FOLDER/oauth2.conf\n}\n"
    settings = (
        f"introspection_mode = post\nintrospection_url = {provider.url}/introspect\n"
        "username_attribute = email\nactive_attribute = active\nactive_value = true\n"
    )
    return start(
        servers.dovecot,
        "auth_mechanisms = plain xoauth2\n" + passdb,
        files=(("oauth2.conf", settings),),
    )


@pytest.fixture
def sorter(sorter, provider):
    provider.sign_in_as(sorter.mailbox.user)
    urls = {f"{name}_url": f"{provider.url}/{name}" for name in ("token", "device", "authorize")}
    sorter.configure(password_file=None, oauth={"client_id": CLIENT_ID, **urls})
    return sorter


def test_the_device_flow(mailbox, sorter):
    assert "imapsort login" in sorter("run").err

    assert "enter the code WXYZ" in sorter.ok("login").out

    offer = mailbox.deliver(spam())
    sorter.run()
    assert mailbox.folder_of(offer) == "Junk"


def test_a_declined_grant(sorter, provider):
    provider.device_errors = ["access_denied"]

    outcome = sorter("login")

    assert outcome.code == 1
    assert "access_denied" in outcome.err


def test_the_loopback_redirect_ignores_a_wrong_state(sorter):
    with sorter.started("login", "--browser") as process:
        eventually(lambda: "http://" in sorter.output())
        consent = requests.get(re.search(r"http://\S+", sorter.output())[0], allow_redirects=False)
        redirect = consent.headers["Location"]
        assert requests.get(redirect + "x").status_code == 404
        assert requests.get(redirect).ok
        assert process.wait(30) == 0

    sorter.run()


def test_a_good_token_is_reused_and_a_revoked_one_replaced(sorter, provider):
    sorter.ok("login")
    sorter.run()
    assert len(provider.access) == 1

    provider.access.clear()
    sorter.run()
    assert len(provider.access) == 1


def test_rotated_tokens_survive_overlapping_commands_and_leak_nowhere(sorter, provider):
    provider.lifetime = 60
    printed = sorter.ok("login").out
    with concurrent.futures.ThreadPoolExecutor() as pool:
        commands = [sorter.command(word, "-v") for word in ("run", "doctor", "doctor")]
        printed += b"".join(pool.map(subprocess.check_output, commands)).decode()
    sorter.run()

    assert len(provider.access) == 5
    exposed = printed.encode() + sorter.database.read_bytes() + sorter.config.read_bytes()
    assert not [token for token in provider.issued if token.encode() in exposed]


def test_a_revoked_grant_asks_for_a_new_login(sorter, provider):
    sorter.ok("login")
    provider.access.clear()
    provider.refresh.clear()

    outcome = sorter("run")

    assert outcome.code == 1
    assert "invalid_grant" in outcome.err
    assert "imapsort login" in outcome.err


def test_a_token_command(sorter, provider):
    sorter.configure(oauth={"token_command": f"echo {provider.issue()['access_token']}"})
    sorter.run()

    provider.access.clear()
    assert "refused the login" in sorter("run").err


def test_the_token_expires_during_watch(mailbox, sorter, provider, proxy):
    sorter.ok("login")
    with sorter.started("watch"):
        eventually(lambda: len(proxy.sent("IDLE")) >= 2)
        provider.access.clear()
        proxy.hang_up(b"* BYE Session invalidated - AccessTokenExpired\r\n")
        offer = mailbox.deliver(spam())
        eventually(lambda: "Moved" in sorter.output())

    assert (mailbox.folder_of(offer), len(provider.access)) == ("Junk", 1)


SINGLE_TENANT = {
    "error": "invalid_request",
    "error_description": "AADSTS50194: Application 'my-client'(imapsort) is not configured as a "
    "multi-tenant application.\x1b[2J\r\nTrace ID: 0000aaaa\r\nCorrelation ID: aaaa0000",
}


@pytest.fixture
def account(provider, tmp_path):
    provider.sign_in_as("me")
    urls = {f"{name}_url": f"{provider.url}/{name}" for name in ("token", "device", "authorize")}
    grant = OAuth(client_id=CLIENT_ID, **urls)
    return Account("home", servers.HOST, "me", tmp_path / "state", tmp_path, oauth=grant)


def through_a_browser(account, addresses=None):
    def browse(url):
        redirect = requests.get(url, allow_redirects=False).headers["Location"]
        if addresses is not None:
            addresses.append(redirect)
        browser.submit(requests.get, redirect)

    with concurrent.futures.ThreadPoolExecutor() as browser:
        return oauth.browser_flow(account, browse)


@pytest.mark.parametrize(
    "flow",
    [
        lambda account: oauth.device_flow(account, print),
        lambda account: oauth.refresh(account, "token"),
        through_a_browser,
    ],
)
def test_a_single_tenant_application_is_told_to_name_its_tenant(account, provider, flow):
    provider.refusal = SINGLE_TENANT

    with pytest.raises(ImapsortError, match=r"AADSTS50194.*multi-tenant.*set `tenant`") as caught:
        flow(account)

    assert str(caught.value).isprintable()
    assert "Trace ID" not in str(caught.value)


def test_an_application_for_personal_accounts_is_told_to_use_their_tenant(account, provider):
    said = "AADSTS9002331: Application 'a' is configured for use by Microsoft Account users only."
    provider.refusal = {"error": "invalid_request", "error_description": said}

    with pytest.raises(ImapsortError, match="set `tenant: consumers`"):
        oauth.device_flow(account, print)


def test_a_description_is_passed_on_without_the_token_that_it_quotes(account, provider):
    token = provider.issue()["refresh_token"]
    provider.refusal = {"error": "invalid_grant", "error_description": f"Expired token: {token}"}

    with pytest.raises(ImapsortError, match=r"invalid_grant: Expired token: \*\*\*\)"):
        oauth.refresh(account, token)


@pytest.mark.parametrize(("preset", "host"), [("microsoft", "localhost"), ("google", "127.0.0.1")])
def test_the_redirect_goes_where_the_provider_lets_people_register_it(account, preset, host):
    grant, addresses = account.oauth._replace(scope=OAUTH_ENDPOINTS[preset].scope), []

    assert through_a_browser(account._replace(oauth=grant), addresses).refresh_token
    assert addresses[0].startswith(f"http://{host}:")
