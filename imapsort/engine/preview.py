"""What a pass would do with mail if it came now, from the state file alone."""

from imapsort.engine import filing
from imapsort.engine.assess import Mail, assess
from imapsort.engine.trainer import Trainer
from imapsort.rules.decide import Case, Decision, Policy
from imapsort.rules.plan import plan
from imapsort.store.state import State


def preview(state: State, trainer: Trainer, mail: Mail) -> list[tuple[Case, Decision]]:
    """Each case and its decision, with folders as people read them. The trainer is at work."""
    names, choices = state.memos.folders.get(), state.account.folders
    folders = {name: names.current(name) for name in filing.known_folders(state)}
    cases = assess(state, trainer.model().classifier, mail, folders, trainer.now)
    mailings = names.current(choices.mailings) if choices.mailings else None
    policy = Policy(names.junk, choices.unsure, mailings=mailings)
    decisions = plan(cases, policy, state.memos.brake.get().regulars).decisions
    return list(zip(cases, decisions, strict=True))
