import textwrap

import pytest

from imapsort.config import reader
from imapsort.errors import UsageError
from tests.config.test_config import CLEAN, PATH, parse

ALL_ON = """\
unsure: Maybe
digest: Weekly
digest_at: 7:30
mailings: Offers
mode: shadow
mark_read: true
contacts: people.vcf
share: family
rescue: yes
file_into: [Bills, No, Bills]
"""


@pytest.mark.parametrize("added", [ALL_ON, textwrap.indent(ALL_ON, "    ")], ids=["top", "own"])
def test_a_key_stands_in_an_account_or_at_the_top(added):
    (account,) = parse(CLEAN + added).accounts

    assert (account.folders.unsure, account.folders.file_into) == ("Maybe", ("Bills", "No"))
    assert (account.digest_every, account.share) == (7 * 86400, "family")
    assert (account.digest_at, account.folders.mailings) == (7.5 * 3600, "Offers")
    assert account.contacts == PATH.with_name("people.vcf")
    assert account.shadow is account.mark_read is account.rescue is True


@pytest.mark.parametrize("off", ["off", "'off'", "None", "false", "no", "null", "~"])
def test_an_account_can_switch_off_what_the_top_level_sets(off):
    keys = ["unsure", "digest", "mark_read", "contacts", "share", "rescue", "file_into"]
    keys += ["mailings", "digest_at", "digest_to"]
    own = "    mode: live\n" + "".join(f"    {key}: {off}\n" for key in keys)

    assert parse(CLEAN + own + ALL_ON) == parse(CLEAN)


def test_an_account_knows_the_others_in_its_group():
    groups = {"a": "ours", "b": "ours", "c": "theirs", "d": "none"}
    text = CLEAN + "".join(
        f"  - {{name: {name}, host: a.example, username: {name}, share: {group}}}\n"
        for name, group in groups.items()
    )

    partners = [[each.name for each in account.shares_with] for account in parse(text).accounts]

    assert partners == [[], ["b"], ["a"], [], []]


def test_digest_to_ties_two_accounts_together():
    text = CLEAN + "  - {name: gran, host: a.example, username: gran, digest_to: home}\n"

    home, gran = parse(text).accounts

    assert (gran.recipient.name, gran.dependants) == ("home", ())
    assert (home.recipient, [each.name for each in home.dependants]) == (None, ["gran"])


@pytest.mark.parametrize(
    ("typed", "command"), [("ping -c1 me", "ping -c1 me"), ("off", None), ("'false'", "false")]
)
def test_notify_and_heartbeat_are_commands(typed, command):
    (account,) = parse(f"{CLEAN}notify: {typed}\nheartbeat: {typed}\n").accounts

    assert account.notify == account.heartbeat == command


@pytest.mark.parametrize(
    ("added", "said"),
    [
        ("digest_at: 24:00", "from 00:00 to 23:59"),
        ("digest_at: 7pm", "such as 07:00"),
        ("mailings: true", "such as Mailings"),
        ("notify: yes", "a shell command"),
        ("    digest_to: home", "'home' in `digest_to` is no other account"),
        ("    digest_to: nobody", "'nobody' in `digest_to` is no other account"),
        ("digest_to: home", "`digest_to` belongs in an account"),
        ("    notify: ping", "`notify` belongs at the top level"),
    ],
)
def test_a_mistaken_key_is_named_with_its_cure(added, said):
    with pytest.raises(UsageError, match=said):
        parse(f"{CLEAN}{added}\n")


def test_a_config_behind_a_link_is_the_same_config(tmp_path):
    (tmp_path / "real").write_text(CLEAN)
    (tmp_path / "link").symlink_to("real")

    assert reader.load(tmp_path / "link").accounts[0].config_file == tmp_path / "real"
