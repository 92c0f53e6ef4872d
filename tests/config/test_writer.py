import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from imapsort.config import reader, writer
from imapsort.errors import UsageError
from tests.config.test_config import CLEAN, PATH

ANCHORED = """\
accounts:
  - &base
    name: a  # first
    host: h.example
    username: a
    allow: &friends
      - x.example  # school
      - &y y.example
  # second
  - <<: *base
    name: b
    username: b
  - {name: c, host: h.example, username: c, allow: *friends, block: [z.example, *y]}
"""
LAYOUTS = [
    CLEAN,
    CLEAN.rstrip() + "  # no line end",
    ANCHORED,
    "# 📬 ü\nallow: x.example  # one\nblock:  # none\n" + CLEAN + "    block: ~\n    # last\n",
    "allow:\n- '@X.example'\n# between\n- y.example\nblock: []\n" + CLEAN.replace("\n  ", "\n"),
    "allow: [  # a, b\n  x.example,  # c, d\n  y.example  # e\n]\nblock: [z.example,]\n" + CLEAN,
    f"---\n{CLEAN}    allow: >\n      x.example\n    password_command: |\n      cat a\n\n...\n",
    json.dumps(yaml.safe_load(ANCHORED), indent=2),
    yaml.safe_dump(yaml.safe_load(ANCHORED)),
    yaml.safe_dump(yaml.safe_load(ANCHORED), default_flow_style=True),
]


def listed(text, *names, only=None, on=True):
    return writer.with_senders(text.encode(), PATH, "allow", names, only, listed=on).decode()


def allowed(text):
    return {each.name: each.lists.allow for each in reader.accounts_in(text.encode(), PATH)}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("allow: [a.x]  # c", "allow: [a.x, n.x]  # c"),
        ('allow: ["a.x"]', 'allow: ["a.x", "n.x"]'),
        ("allow: []", "allow: [n.x]"),
        ("allow: [\n  a.x  # c\n]", "allow: [\n  a.x,  # c\n  n.x\n]"),
        ("allow: [\n  a.x,\n]", "allow: [\n  a.x,\n  n.x,\n]"),
        ("allow:\n    - a.x  # c\n# d", "allow:\n    - a.x  # c\n    - n.x\n# d"),
        ("allow: &l\n- 'a.x'", "allow: &l\n- 'a.x'\n- 'n.x'"),
        ("allow:  # c", "allow:  # c\n  - n.x"),
    ],
)
def test_a_name_comes_and_goes_in_the_style_of_its_list(before, after):
    assert listed(f"{before}\n{CLEAN}", "n.x") == f"{after}\n{CLEAN}"
    assert listed(f"{after}\n{CLEAN}", "n.x", on=False) == f"{before}\n{CLEAN}"


def test_a_single_value_becomes_a_list():
    assert listed(f"allow: A.x # c\n{CLEAN}", "n.x") == f"allow: [A.x, n.x] # c\n{CLEAN}"


def test_a_change_for_one_account_does_not_spread_through_its_anchors():
    usual = {"x.example", "y.example"}

    after = listed(ANCHORED, "n.x", only="a")

    assert allowed(after) == {"a": usual | {"n.x"}, "b": usual, "c": usual}


def test_a_change_for_all_keeps_the_aliases():
    assert listed(ANCHORED, "x.example", on=False) == ANCHORED.replace("- x.example  ", "")


def test_the_others_keep_a_top_level_name_that_one_account_drops():
    after = listed("allow: [n.x]\n" + ANCHORED, "n.x", only="b", on=False)

    assert [name for name, names in allowed(after).items() if "n.x" in names] == ["a", "c"]


def test_an_account_that_others_inherit_from_can_go():
    after = writer.without_account(ANCHORED.encode(), PATH, "a").decode()

    assert allowed(after) == dict.fromkeys("bc", frozenset({"x.example", "y.example"}))
    assert "# second" in after
    assert "username: a" not in after


def test_an_edit_that_would_change_something_else_is_refused():
    text = "allow: &both [a.x]\n" + CLEAN + "    keep: *both\n"

    with pytest.raises(UsageError, match="edit it yourself"):
        listed(text, "n.x")


NAMES = st.sampled_from(["x.example", "y.example", "z.example", "no", "o'n{e}#il@ü.example", "1.5"])
STEPS = st.tuples(
    st.sampled_from(["allow", "block", "allow", "block", "add", "remove"]),
    st.lists(NAMES, min_size=1, max_size=3),
    st.integers(0, 3),
    st.booleans(),
)


@settings(max_examples=150)
@given(
    st.sampled_from(LAYOUTS),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be")]),
    st.lists(STEPS, min_size=1, max_size=6),
)
def test_any_series_of_edits_does_what_was_asked(layout, newline, saved_as, steps):
    mark, encoding = saved_as
    data = (mark + layout.replace("\n", newline)).encode(encoding)

    def lists():
        return {
            each.name: {"allow": set(each.lists.allow), "block": set(each.lists.block)}
            for each in reader.accounts_in(data, PATH)
        }

    for number, (action, names, choice, on) in enumerate(steps):
        expected, comments = lists(), re.findall(r" (# [\w ,]+)", data.decode(encoding))
        only = [*expected, None][choice % (len(expected) + 1)]
        if action == "add" or not expected:
            new = {"name": f"n{number}", "host": "n.example", "port": 1, "username": f"u{number}"}
            data = writer.with_account(data, PATH, new)
            assert list(lists()) == [*expected, new["name"]]
        elif action == "remove":
            name, comments = only or next(iter(expected)), []
            data = writer.without_account(data, PATH, name)
            assert lists() == {key: value for key, value in expected.items() if key != name}
        else:
            data = writer.with_senders(data, PATH, action, names, only, listed=on)
            for each in [only] if only else expected:
                (set.update if on else set.difference_update)(expected[each][action], names)
            assert lists() == expected
        text = data.decode(encoding)
        assert all(comment in text for comment in comments)
        assert text.startswith(mark)
        assert set(re.findall(r"\r\n|\r|\n", text)) <= {newline if "\n" in layout else "\n"}


DAMAGE = st.sampled_from(
    [*"[]{}:,-?*&!|>'\"#%@\\\t\n \x85\u2028\ufeff\0", "<<: ", "*base", "&base ", "? ", "!!set ", ""]
)


@settings(max_examples=400)
@given(
    st.sampled_from(LAYOUTS),
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 9), DAMAGE), min_size=1, max_size=3),
)
def test_a_damaged_config_gives_a_sentence_or_can_be_edited(text, damages):
    for place, length, damage in damages:
        start = place % len(text)
        text = text[:start] + damage + text[start + length :]
    data = text.encode()
    try:
        first = reader.parse(data, PATH).accounts[0].name
        for on in (False, True):
            data = writer.with_senders(data, PATH, "allow", ["x.example"], first, listed=on)
        assert "x.example" in allowed(data.decode())[first]
        data = writer.with_account(data, PATH, {"name": "n", "host": "n.x", "username": "n"})
        assert first not in allowed(writer.without_account(data, PATH, first).decode())
    except UsageError as error:
        sentence = str(error)
    else:
        return
    assert str(PATH) in sentence
    assert "\n" not in sentence


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_mode_changes_for_one_account_or_for_all(layout):
    data = layout.encode()
    names = [each.name for each in reader.accounts_in(data, PATH)]

    def shadowed_after(mode, only):
        nonlocal data
        data = writer.with_mode(data, PATH, mode, only)
        return [each.name for each in reader.accounts_in(data, PATH) if each.shadow]

    assert shadowed_after("shadow", names[0]) == names[:1]
    assert shadowed_after("shadow", None) == names
    assert shadowed_after("live", names[0]) == names[1:]
    assert shadowed_after("live", None) == []


@pytest.mark.parametrize("line", ["mode: {}  # for now\n", '    mode: "{}"\n'])
def test_going_live_changes_one_word(line):
    before, after = (f"{CLEAN}{line.format(mode)}".encode() for mode in ("shadow", "live"))

    assert writer.with_mode(before, PATH, "live", None) == after


def test_an_account_that_gets_the_digests_of_others_is_not_removed():
    text = CLEAN + "  - {name: gran, host: a.example, username: gran, digest_to: home}\n"

    with pytest.raises(UsageError, match="'home' is the `digest_to` of gran"):
        writer.without_account(text.encode(), PATH, "home")
