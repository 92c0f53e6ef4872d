"""The folders that imapsort makes: `unsure` and `mailings`."""

import pytest

from imapsort.config import reader
from imapsort.engine.passes import run_once
from tests.support.mail import ham


def layout_after_a_pass(sorter, **options):
    account = reader.load(sorter.config).accounts[0]
    account = account._replace(folders=account.folders._replace(mailings="Mailings"))
    return run_once(account, **options).layout


def test_a_renamed_mailings_folder_is_followed_and_a_deleted_one_is_made_again(mailbox, untrained):
    assert layout_after_a_pass(untrained).mailings.name == "Mailings"
    mailbox.deliver(ham(), "Mailings")
    layout_after_a_pass(untrained)

    mailbox.rename("Mailings", to="Offers")
    assert [layout_after_a_pass(untrained).mailings.name for _ in range(2)] == ["Offers"] * 2
    assert "Mailings" not in mailbox.folders()

    mailbox.client.delete_folder("Offers")
    assert layout_after_a_pass(untrained).mailings.name == "Mailings"
    assert "Mailings" in mailbox.folders()


@pytest.mark.parametrize("name", ["Maybe", "Folders/Maybe"])
def test_on_proton_bridge_a_folder_is_made_under_folders(mailbox, untrained, proxy, name):
    def bridge(command):
        if command.startswith("CREATE") and "Folders/" not in command:
            return "TAG NO invalid mailbox name: operation not allowed"
        return None

    mailbox.create("Folders/Work")
    mailbox.create("Labels/Red")
    proxy.on_command = bridge
    untrained.configure(unsure=name)

    assert untrained.run().err == ""
    assert layout_after_a_pass(untrained).unsure.name == "Folders/Maybe"
    assert "Folders/Mailings" in mailbox.folders()
