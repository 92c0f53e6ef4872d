"""A user, a provider and crashes in any order, with the promises as invariants."""

import contextlib
import itertools
from dataclasses import dataclass, field

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from imapsort.mail.reader import read
from imapsort.rules.labels import label_of
from tests.engine.every_move import (
    KEYS,
    close_call,
    from_a_friend,
    from_a_stranger,
    furnish,
    is_digest,
    mailing,
    make_digest_due,
    news,
)
from tests.support import mail, servers
from tests.support.mailbox import SEEN, message_id
from tests.support.prepared import copy_of
from tests.support.proxy import CutError, is_tagged

picks = st.integers(0, 1000)
SWITCHES = KEYS | {"mode": "shadow"}
SIDES = {"Junk": "Junk", "Maybe": "unsure"}


@dataclass
class Tracked:
    raw: bytes
    folder: str | None  # None once purged
    flags: set = field(default_factory=set)
    seen_in: str | None = None  # "Junk", "unsure" or "outside", as of the last whole pass
    movable: bool = True
    ours: bool = False  # the sorter moved it, and the user has not touched it since
    expected_label: str | None = None  # where the user has had the last word
    unclear: bool = False  # a reset or a crash may have hidden the user's last move
    barred: bool = False

    def __post_init__(self):
        self.identity, self.key = message_id(self.raw), read(self.raw).key


class World(RuleBasedStateMachine):
    def __init__(self, prepared, proxy, folder):
        super().__init__()
        mail.chance.seed(1)
        self.closing = contextlib.ExitStack()
        self.sorter = self.closing.enter_context(copy_of(prepared, folder))
        self.proxy, self.mailbox = proxy, self.sorter.mailbox
        self.named, self.names = {"kept": "Kept", "filing": "News"}, itertools.count()
        self.mail, self.junk_is_well_filled = [], True
        self.keys, self.digests_due = set(KEYS), 0
        self.on_server = None  # as a pass has just left it

    def teardown(self):
        self.closing.close()

    def pick(self, index):
        present = [each for each in self.mail if each.folder]
        return present[index % len(present)]

    def has_mail(self):
        return any(each.folder for each in self.mail)

    @initialize(off=st.sets(st.sampled_from(sorted(KEYS))))
    def start_with_some_mail(self, off):
        self.keys -= off
        self.sorter.configure(**dict.fromkeys(off))
        self.deliver([mail.spam, mail.spam, mail.ham, news, close_call, mailing])
        self.provider_filters(from_a_friend)
        self.make_pass()

    @rule(
        kinds=st.lists(
            st.sampled_from([mail.spam, mail.ham, mail.pitch, news, close_call, mailing]),
            min_size=1,
            max_size=3,
        )
    )
    def deliver(self, kinds):
        self.mail += [Tracked(self.mailbox.deliver(make()), "INBOX") for make in kinds]

    @rule(make=st.sampled_from([mail.spam, from_a_friend, from_a_stranger]))
    def provider_filters(self, make):
        self.mail.append(Tracked(self.mailbox.deliver(make(), "Junk"), "Junk"))

    @precondition(has_mail)
    @rule(
        index=picks,
        to=st.sampled_from(["INBOX", "Junk", "kept", "Trash", "filing", "Maybe"]),
        way=st.sampled_from(["drag", "copy_and_mark_deleted", "reupload"]),
        then_pass=st.booleans(),
    )
    def user_moves(self, index, to, way, then_pass):
        each, to = self.pick(index), self.named.get(to, to)
        if each.folder != to and (to != "Maybe" or "unsure" in self.keys):
            getattr(self.mailbox, way)(each.raw, to=to, folder=each.folder)
            each.folder, each.ours = to, False
            each.movable = to in ("INBOX", "Junk") and each.seen_in is None
        if then_pass:
            self.make_pass()

    @precondition(has_mail)
    @rule(index=picks)
    def user_reads(self, index):
        each = self.pick(index)
        self.mailbox.mark(each.raw, SEEN, each.folder)
        each.flags.add(SEEN)

    @rule(key=st.sampled_from(sorted(SWITCHES)))
    def user_switches(self, key):
        self.keys ^= {key}
        self.sorter.configure(**{key: SWITCHES[key] if key in self.keys else None})
        if key == "unsure":  # the folder gets another role, and so is read afresh
            self.moves_may_be_missed()
            self.make_pass()

    @rule()
    def provider_purges_junk(self):
        self.mailbox.purge("Junk")
        self.junk_is_well_filled = False
        for each in self.mail:
            each.folder = None if each.folder == "Junk" else each.folder

    @rule(folder=st.sampled_from(["INBOX", "Junk", "kept", "filing", "Maybe"]))
    def provider_resets_uidvalidity(self, folder):
        self.reset(folder)
        self.make_pass()

    def reset(self, folder):
        self.mailbox.close()
        name = self.named.get(folder, folder)
        servers.reset_uidvalidity(
            self.mailbox.server, self.mailbox.user, name, 1 + next(self.names)
        )
        self.mailbox.connect()
        self.moves_may_be_missed()

    @rule(folder=st.sampled_from(["kept", "filing"]))
    def rename_kept_folder(self, folder):
        self.rename(folder)
        self.make_pass()

    def rename(self, folder):
        old, self.named[folder] = self.named[folder], f"Folder {next(self.names)}"
        self.mailbox.rename(old, to=self.named[folder])
        for each in self.mail:
            each.folder = self.named[folder] if each.folder == old else each.folder
        self.moves_may_be_missed()

    @precondition(lambda self: self.junk_is_well_filled)
    @rule()
    def archive_all_of_junk(self):
        self.make_pass()
        hams = self.sorter.examples()["ham"]
        self.mailbox.drag_all("Junk", to=self.named["kept"])
        self.junk_is_well_filled = False
        for each in self.mail:
            if each.folder == "Junk":
                each.folder, each.barred, each.ours = self.named["kept"], True, False
        self.make_pass()
        assert self.sorter.examples()["ham"] <= hams

    @rule(
        kinds=st.lists(st.sampled_from([mail.spam, news, close_call]), max_size=2),
        digest_due=st.booleans(),
        step=st.integers(3, 30),
        after=st.booleans(),
        meanwhile=st.sampled_from([None, None, "rename", "Junk", "filing", "rescan"]),
    )
    def crash_and_resume(self, kinds, digest_due, step, after, meanwhile):
        self.deliver(kinds)
        if digest_due and "digest" in self.keys:
            make_digest_due(self.sorter)
            self.digests_due += 1
        steps = itertools.count()

        def cut(_):
            if next(steps) == step:
                raise CutError

        def cut_after(command, response):
            return (is_tagged(response) and cut(command)) or response

        setattr(self.proxy, *(("on_response", cut_after) if after else ("on_command", cut)))
        self.sorter("run")
        self.proxy.behave()
        if meanwhile == "rename":
            self.rename("filing")
            self.sorter.run()  # which leaves a move to the old name to the next
        elif meanwhile == "rescan":
            self.sorter.ok("retrain", "--rescan")
        elif meanwhile:
            self.reset(meanwhile)
        self.make_pass()

    @rule(rescan=st.booleans())
    def retrain(self, rescan):
        self.sorter.ok("retrain", *(["--rescan"] if rescan else []))
        self.make_pass()

    def moves_may_be_missed(self):
        for each in self.mail:
            each.unclear |= self.side(each) != each.seen_in

    def side(self, each):
        return each.seen_in if each.folder in (None, "Trash") else SIDES.get(each.folder, "outside")

    def moves_asked_for(self):
        """From one folder to another."""
        by_key = {
            "unsure": ("INBOX", "Maybe"),
            "file_into": ("INBOX", self.named["filing"]),
            "mailings": ("INBOX", "Offers"),
            "rescue": ("Junk", "INBOX"),
        }
        live = [("INBOX", "Junk"), *(move for key, move in by_key.items() if key in self.keys)]
        live += [("Junk", "Maybe")] if {"rescue", "unsure"} <= self.keys else []
        return [] if "mode" in self.keys else live

    def labels(self):
        """By key, as `Sorter.label` gives them."""
        with self.sorter.state() as state:
            records = state.ledger.get_all(each.key for each in self.mail)
            found = {key: label_of(records[key].facts) for key in state.examples.believed(records)}
        return {
            key: f"{'guessed' if it.basis == 'guess' else it.basis} {it.label}"
            for key, it in found.items()
            if it
        }

    @rule()
    def make_pass(self):
        self.sorter.run()
        self.on_server, labels = self.mailbox.snapshot(), self.labels()
        found_in = {identity: folder for identity, folder, _ in self.on_server}
        for each in self.mail:
            side, folder = self.side(each), found_in.get(each.identity, each.folder)
            if each.seen_in and side not in (each.seen_in, "unsure"):
                each.expected_label = "verdict spam" if side == "Junk" else "verdict ham"
            if folder != each.folder:
                assert (each.folder, folder) in self.moves_asked_for(), "it moved mail unasked"
                assert each.movable, "known mail was moved"
                assert SEEN not in each.flags, "read mail was moved"
                each.folder, each.ours = folder, True
                if folder == "Junk" and "mark_read" in self.keys:
                    each.flags.add(SEEN)
            each.seen_in, each.movable = self.side(each), False

            label = labels.get(each.key)
            if each.ours:
                assert label is None, "it learned from its own move"
            elif each.barred:
                assert label != "verdict ham" or each.unclear
            elif not each.unclear:
                verdict = label if label and label.startswith("verdict") else None
                assert verdict == each.expected_label, "the user did not have the last word"

    @invariant()
    def nothing_is_lost_doubled_or_marked(self):
        on_server, self.on_server = self.on_server or self.mailbox.snapshot(), None
        tracked = {each.identity for each in self.mail}
        present = [each for each in self.mail if each.folder]
        assert [copy for copy in on_server if copy[0] in tracked] == sorted(
            (each.identity, each.folder, sorted(each.flags)) for each in present
        )
        digests = [copy[1:] for copy in on_server if is_digest(copy[0])]
        assert all(copy in (("INBOX", []), ("Trash", [])) for copy in digests)
        assert len(digests) <= self.digests_due


@pytest.mark.usefixtures("close_calls")
@pytest.mark.parametrize("server", ["move", "uidplus", "neither"], indirect=True)
def test_the_promises_hold_whatever_happens(mailbox, untrained, proxy, tmp_path):
    mailbox.create("Kept")
    mailbox.fill(hams=55, spams=30)
    furnish(mailbox)
    untrained.configure(**KEYS)
    untrained.run()
    folders = (tmp_path / str(number) for number in itertools.count())
    run_state_machine_as_test(
        lambda: World(untrained, proxy, next(folders)),
        settings=settings(
            max_examples=10,
            stateful_step_count=25,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
