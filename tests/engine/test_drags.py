"""A right drag costs no good mail, at once or after a rebuild. The stories are the benchmark's."""

from functools import partial

import pytest

from benchmarks.life import drags
from benchmarks.life.catalogue import Event
from tests.support import servers
from tests.support.life import small_trials


@pytest.fixture(scope="module")
def trials(start, tmp_path_factory):
    with small_trials(start(servers.dovecot, ""), tmp_path_factory.mktemp("drags"), 0) as small:
        yield small


@pytest.mark.parametrize(
    "name",
    """paypal docusign shares invoicing transfers helpdesk bank parcels hijacked contact-form
    contact-form-bare forwarder network airline substack repeat pitches
    romanian""".split(),
)
def test_event_of_a_right_drag_stops_that_spam_and_no_good_mail(trials, name):
    result = trials.result(Event(name, partial(drags.story, name=name)))

    assert result.aims
    assert not result.missed_aims
