import contextlib

import pytest

from imapsort.config.settings import Account
from imapsort.imap.connect import connect, log_in
from tests.support import servers
from tests.support.mailbox import Mailbox
from tests.support.servers import HOST
from tests.support.sorter import Sorter


@pytest.fixture
def account(mailbox, proxy, tmp_path):
    ca_file = mailbox.server.ca_file
    return Account("home", HOST, mailbox.user, tmp_path, tmp_path, proxy.port, ca_file=ca_file)


@pytest.fixture
def logged_in(account, mailbox):
    """Makes a session, through the proxy unless the account's settings are changed."""

    def make(read_only=False, **settings):
        session = connect(account._replace(**settings), read_only=read_only)
        sessions.callback(session.abandon)
        log_in(session, mailbox.server.password)
        return session

    with contextlib.ExitStack() as sessions:
        yield make


@pytest.fixture
def account_on(start, tmp_path):
    """A mailbox and a sorter, on a Dovecot with other settings."""

    def make(*config, folders=(), **options):
        mailbox = Mailbox(start(servers.dovecot, *config, **options), folders)
        stack.callback(mailbox.close)
        return mailbox, Sorter(tmp_path, mailbox)

    with contextlib.ExitStack() as stack:
        yield make
