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
    """paypal paypal-again docusign shares invoicing transfers helpdesk bank hijacked own-address
    contact-form contact-form-bare forwarder network airline substack repeat pitches
    romanian""".split(),
)
def test_event_of_a_right_drag_stops_that_spam_and_no_good_mail(trials, name):
    result = trials.result(Event(name, partial(drags.story, name=name)))

    assert result.aims
    assert not result.missed_aims


@pytest.mark.parametrize("name", ["paypal"], ids=["paypal-template"])
def test_event_of_a_scam_through_a_service_does_not_teach_its_template(trials, name):
    result = trials.result(Event(name, partial(drags.story, name=name)))

    assert [look.left_out["real_sender"] for look in result.looks] == [1, 1]
