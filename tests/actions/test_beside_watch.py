"""`watch` rebuilds models without the account's lock, so other commands can overtake it."""

import contextlib
import sqlite3
import threading
import time

import pytest

from imapsort.config import reader
from imapsort.engine import upkeep
from imapsort.engine.passes import make_pass
from imapsort.errors import ImapsortError
from imapsort.learn.model import Model
from imapsort.store.models import Purpose
from imapsort.store.state import open_state
from tests.support.mail import spam


@pytest.fixture
def during_a_rebuild(sorter, monkeypatch):
    """Runs a command once a rebuild has read the ledger, and lets both finish."""

    def run(*words):
        command, build = threading.Thread(target=sorter.ok, args=words), Model.build

        def overtaken(*given):
            command.start()
            command.join(1)
            return build(*given)

        with open_state(reader.load(sorter.config).accounts[0]) as state:
            state.models.rebuild_by(1)
            monkeypatch.setattr(Model, "build", overtaken)
            upkeep.rebuild_if_due(state, time.time())
        command.join()

    return run


def test_what_is_forgotten_meanwhile_does_not_stay_in_the_model(mailbox, sorter, during_a_rebuild):
    offer = mailbox.deliver(spam(), "Junk")
    sorter.run()

    during_a_rebuild("forget", sorter.id_of(offer))

    with sorter.state() as state:
        assert state.models.get(Purpose.SPAM).rebuild_at <= time.time()


def test_a_removed_account_leaves_no_model_behind(sorter, during_a_rebuild):
    during_a_rebuild("remove", "home", "--yes")

    with contextlib.closing(sqlite3.connect(sorter.database)) as connection:
        assert connection.execute("SELECT count(*) FROM snapshots").fetchone() == (0,)


def test_a_pass_that_waited_for_the_lock_learns_that_its_account_is_gone(sorter):
    with sorter.state() as state:
        sorter.ok("remove", "home", "--yes")

        with pytest.raises(ImapsortError, match="has been removed"):
            make_pass(state, session=None)
