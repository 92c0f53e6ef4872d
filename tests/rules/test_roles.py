import pytest

from imapsort.errors import ImapsortError
from imapsort.imap import wire
from imapsort.rules.folders import Choices
from imapsort.rules.roles import assign_roles, unmatched


def layout(listing, **choices):
    lines = [b'(%s) "/" "%s"' % (flags.encode(), name.encode()) for name, flags in listing.items()]
    return assign_roles(wire.folders(lines, [""], ["Shared/"], gmail=False), Choices(**choices))


@pytest.mark.parametrize(
    ("name", "flags", "role"),
    [
        ("Inbox", "", "inbox"),
        ("INBOX/Family", "", "kept"),
        ("Not spam", "", "kept"),
        ("Kein-Spam", "", "kept"),
        ("Bulk", "", "ignored"),
        ("Junket", "", "kept"),
        ("Work/Sent", "", "kept"),
        ("Spam", "", "junk"),
        ("[Gmail]/Spam", "", "junk"),
        ("Old_Junk_2024", "", "ignored"),
        ("Junk/Old", "", "ignored"),
        ("Quarantine", "", "ignored"),
        ("Trash/Deleted folder", "", "ignored"),
        ("Shared/Team", "", "ignored"),
        ("Everything", "\\All", "ignored"),
        ("Entw&APw-rfe", "", "ignored"),
        ("Deleted Messages", "", "trash"),
        ("Out", "\\SENT", "sent"),
    ],
)
def test_roles_come_from_flags_and_names(name, flags, role):
    found = layout({"Junk": "\\junk", "Trash": "", name: flags})

    assert found.roles[found.find(name)] == role
    assert found.junk.name == "Junk"


def test_the_config_overrides_both():
    listing = {
        "Junk": "\\Junk",
        "Trap": "",
        "Spam recipes": "",
        "Lists": "",
        "Lists/A": "",
        "Out": "",
    }
    found = layout(listing, junk="trap", keep=("Spam recipes",), ignore=("Lists",), sent="Out")

    assert found.junk.name == "Trap"
    assert [found.roles[found.find(name)] for name in listing] == [
        "junk",
        "junk",
        "kept",
        "ignored",
        "ignored",
        "sent",
    ]


@pytest.mark.parametrize(
    ("listing", "choices", "said"),
    [
        ({"Work": ""}, {}, "has no Junk folder"),
        ({"Junk": "\\Noselect"}, {}, "has no Junk folder"),
        ({"Junk": "", "Spam": ""}, {}, "Several folders"),
        ({"Junk": "\\Junk"}, {"junk": "Spam"}, "has no folder 'Spam'"),
        ({"INBOX": ""}, {"junk": "inbox"}, "names INBOX"),
    ],
)
def test_without_a_definite_junk_folder_it_stops(listing, choices, said):
    with pytest.raises(ImapsortError, match=said):
        layout(listing, **choices)


def test_ignoring_a_parent_that_holds_only_folders():
    found = layout({"Junk": "", "Lists": "\\Noselect", "Lists/A": ""}, ignore=("lists",))

    assert found.roles[found.find("Lists/A")] == "ignored"
    assert unmatched(Choices(ignore=("Lists", "Tpyo")), list(found.roles)) == ["Tpyo"]


def test_uids_are_sent_as_ranges():
    assert wire.uid_set([9, 1, 2, 3, 7, 10]) == "1:3,7,9:10"


def test_the_mailings_folder_is_kept_and_may_be_filed_into():
    found = layout({"Junk": "\\Junk", "Bulk": ""}, mailings="bulk", file_into=("Bulk",))

    assert found.mailings == found.filing["Bulk"]
    assert (found.roles[found.mailings], found.problems) == ("kept", ())


def test_missing_folders_are_to_be_created():
    found = layout({"Junk": "\\Junk"}, unsure="Maybe", mailings="Bulk", file_into=("Bulk",))

    assert (found.to_create, found.problems) == ({"unsure": "Maybe", "mailings": "Bulk"}, ())


@pytest.mark.parametrize("name", ["INBOX", "junk", "Trash", "Drafts", "Spam", "Bulk", "maybe"])
def test_mailings_go_to_no_folder_that_has_or_would_get_another_role(name):
    found = layout({"INBOX": "", "Junk": "", "Trash": ""}, unsure="Maybe", mailings=name)

    assert (found.mailings, found.to_create) == (None, {"unsure": "Maybe"})
    assert [each.endswith("Mailings stay in INBOX.") for each in found.problems] == [True]
