"""Keeps what an account knows of how mail reaches it up to date with its good mail."""

from imapsort.mail.delivery import Delivery, learn
from imapsort.store.memos import Deliveries
from imapsort.store.state import State

CHANGES_TO_LEARN_AGAIN = 5  # of labels
FEWEST_MESSAGES, MOST_MESSAGES = 200, 1500  # to learn from


def delivery_of(state: State, *, save: bool = False) -> Delivery:
    """Only the holder of the account's lock may `save` what is newly learned."""
    revision, *learned = state.memos.deliveries.get()
    known = Delivery(state.memos.reporters.get().trusted(), *learned)
    changes = state.examples.count_since(revision, shared=False)
    if changes < CHANGES_TO_LEARN_AGAIN:
        return known
    latest = state.examples.revision()
    number = min(max(changes, FEWEST_MESSAGES), MOST_MESSAGES)
    known = learn(known, state.examples.latest_good_mail(number))
    if save:
        with state.transaction():
            state.memos.deliveries.put(Deliveries(latest, *known[1:]))
    return known
