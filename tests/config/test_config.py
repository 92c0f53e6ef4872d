from pathlib import Path

import platformdirs
import pytest

from imapsort.config import providers, reader, writer
from imapsort.config import settings as config
from imapsort.errors import UsageError
from imapsort.learn.classifiers import Recipe
from tests.support.sorter import imapsort

PATH = Path("/etc/mail/config.yaml")
CLEAN = """\
# Größe
database: state.sqlite3
accounts:
  - name: home
    host: imap.example.org
    port: 993
    security: tls
    username: me@example.org
"""
NEW = {"name": "no", "host": "b.example", "username": "007", "junk": "a: #b"}


def parse(text):
    return reader.parse(text.encode(), PATH)


def test_the_example_config_is_valid():
    accounts = reader.load(Path(__file__).parents[2] / "config.example.yaml").accounts

    assert [account.name for account in accounts] == ["home", "work", "outlook"]
    assert accounts[2].oauth.device_url.endswith("/common/oauth2/v2.0/devicecode")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("993", '"993"').encode(),
        CLEAN.replace("tls", "TLS").replace("imap.ex", "IMAP.Ex").encode(),
        CLEAN.replace("\n", "  \n\n").encode(),
        f"---\n{CLEAN}    junk:\n".encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert reader.parse(data, PATH) == parse(CLEAN)


@pytest.mark.parametrize("typed", ["007", "2024", "no", "1e3", "2024-01-01", "0x10", "1:30"])
def test_names_stay_the_text_that_was_typed(typed):
    (account,) = parse(f"{CLEAN}    junk: {typed}\n    ignore: [{typed}]\n").accounts

    assert (account.folders.junk, account.folders.ignore) == (typed, (typed,))


def test_paths_start_at_the_config_or_at_home():
    (account,) = parse(f"{CLEAN}    ca_file: ~/ca.pem\n").accounts

    assert (account.database, account.ca_file) == (
        PATH.with_name("state.sqlite3"),
        Path.home() / "ca.pem",
    )


def test_accounts_can_share_settings_by_a_merge_key():
    text = CLEAN.replace("- name", "- &base\n    name") + "  - {<<: *base, name: b, username: b}\n"

    assert [account.host for account in parse(text).accounts] == ["imap.example.org"] * 2


@pytest.mark.parametrize(
    ("added", "said"),
    [
        ("    usrname: a", "line 9: unknown key `usrname` in an account; did you mean `username`?"),
        ("    port: 143", "line 9: `port` is repeated"),
        ("    timeout: soon", "line 9: `timeout` must be a whole number"),
        ("    junk: [a, b]", "line 9: `junk` must be plain text"),
        ('    junk: "a\\r\\nb LOGOUT"', "`junk` holds a control character"),
        ("    password: swordfish", "run `imapsort login`"),
        ("    password: 'swordfish", "not valid YAML"),
        ("    password_env: A\n    password_file: b", "are both set"),
        ("    block: a.example, b.example", "no address or domain"),
        ("    oauth: {client_id: a, token_url: 'http://a.example/'}", "use https://"),
        ("classifier: bayes", "use one of: default, multinomial"),
        ("    junk:\xa0a\n    sent: b", "no-break spaces"),
        ("\tjunk: a", "indent with spaces"),
        ("  - name: b", "`host` is missing"),
        ("  - {name: b, host: 'imaps://a.example', username: b}", "bare host name"),
        ("  - {name: home, host: a.example, username: b}", "'home' is repeated"),
        ("  - {name: b, host: imap.example.org, username: me@example.org}", "already set up"),
        ("  - {name: b, host: imap.example.org, username: Me@Example.org}", "already set up"),
        ("  - {name: b, host: IMAP.example.org., username: me@example.org}", "already set up"),
        (
            "  - {name: b, host: imap.example.org, security: starttls, username: me@example.org}",
            "already set up",
        ),
        ("    digest: true", "use one of: daily, weekly, off"),
        ("    digest: daily\ndigest: hourly", "line 10: `digest` cannot be 'hourly'"),
        ("smoothing: 0.5", "line 9: `smoothing` does nothing for the default classifier"),
        ("classifier: laplace\nsmoothing: 0", "a number above 0"),
        ("classifier: laplace\nsmoothing: 0,5", "such as 0.5"),
        ("classifier: laplace\nsmoothing: 1e999", "a number above 0"),
        ("classifier: laplace\ntokenizer: letters", "words, or chars:N"),
        ("    mode: off", "use one of: shadow, live"),
        ("    mark_read: sometimes", "use true or false"),
        ("    unsure: yes", "give it a folder's name"),
        ("    file_into: true", "give it a list of folders"),
        ("    contacts: on", "the path of a vCard or CSV file"),
        ("allow: " + "[" * 5000, "nest"),  # in libyaml's words, if it is new enough
        ('    junk: "\\U99999999"', "holds a backslash"),
        ('    contacts: "C:\\Users\\me.csv"', "holds a backslash"),
        ("    block: [*@shop.example]", "put quotes round"),
        ("    block: [@shop.example]", "put quotes round"),
        ("  - {}\n" * 500, "over 500 accounts"),
        ("#" * 2**20, "over 1 MB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_with_its_place(added, said):
    with pytest.raises(UsageError) as caught:
        parse(CLEAN + added)

    assert said in str(caught.value)
    assert str(PATH) in str(caught.value)
    assert "swordfish" not in str(caught.value)


def test_one_login_on_two_tunnels_is_two_mailboxes():
    text = CLEAN + "  - {name: b, host: imap.example.org, port: 1993, username: me@example.org}"

    assert len(parse(text).accounts) == 2


def test_secrets_stay_named_by_the_login_as_typed():
    (account,) = parse(CLEAN.replace("me@", "Me@").replace("imap.ex", "IMAP.ex")).accounts

    assert account.mailbox == "Me@example.org at imap.example.org"


@pytest.mark.parametrize("words", ["[The, no]", "the, no"])
def test_the_classic_classifiers_take_options(words):
    options = f"classifier: laplace\nsmoothing: .5\ntokenizer: chars:4\nstop_words: {words}\n"

    (account,) = parse(CLEAN + options).accounts

    assert account.recipe == Recipe("laplace", 0.5, frozenset({"the", "no"}), "chars:4")


def test_another_encoding_is_named_as_the_cause():
    with pytest.raises(UsageError, match="save it again as UTF-8"):
        reader.parse(CLEAN.encode("cp1252"), PATH)


def test_the_config_is_found_by_flag_then_variable_then_platform(monkeypatch):
    assert config.locate(None).parts[-2:] == ("imapsort", "config.yaml")
    monkeypatch.setenv("IMAPSORT_CONFIG", "/a.yaml")
    assert (config.locate(None), config.locate("/b.yaml")) == (Path("/a.yaml"), Path("/b.yaml"))


@pytest.mark.parametrize("value", ["/elsewhere", "", " ", "relative"])
def test_the_usual_folders_are_those_of_platformdirs(monkeypatch, value):
    monkeypatch.setenv("XDG_CONFIG_HOME", value)
    monkeypatch.setenv("XDG_DATA_HOME", value)

    assert config.locate(None).parent == platformdirs.user_config_path("imapsort")
    assert config.default_database().parent == platformdirs.user_data_path("imapsort")


def test_a_missing_config_is_a_usage_error():
    outcome = imapsort("run")

    assert outcome.code == 2
    assert "run `imapsort setup`" in outcome.err


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# only a comment",
        "accounts:  # none yet\ncaution: eager\n",
        "accounts: []\n",
        CLEAN,
        CLEAN.rstrip(),
        CLEAN + "    # about home\n\n# about caution\ncaution: eager\n",
        CLEAN.replace("\n  ", "\n") + "caution: eager\n",
        CLEAN + "    password_command: |\n      cat a\n...\n",
        CLEAN.replace("\n", "\r\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_adding_an_account_keeps_every_line(before, encoding):
    after = writer.with_account(before.encode(encoding), PATH, NEW)

    *old, new = reader.parse(after, PATH).accounts
    assert (new.name, new.username, new.folders.junk) == ("no", "007", "a: #b")
    kept = parse(before).accounts if "home" in before else []
    assert all(was.has_settings_of(now) for was, now in zip(kept, old, strict=True))
    lines = iter(after.decode(encoding).splitlines())
    assert all(line.removesuffix(" []") in lines for line in before.splitlines())


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("a@GMail.com", "imap.gmail.com"),
        ("a@firm.onmicrosoft.com", "outlook.office365.com"),
        ("a@me.com", "imap.mail.me.com"),
        ("a@acme.com", None),
        ("a@live.fr", "outlook.office365.com"),
        ("a@yahoo.ca", "imap.mail.yahoo.com"),
        ("a@yahoo.co.jp", None),
        ("a@zohomail.eu", "imap.zoho.eu"),
    ],
)
def test_presets_go_by_the_whole_domain(address, host):
    provider = providers.for_address(address)

    assert (provider and provider.host) == host
