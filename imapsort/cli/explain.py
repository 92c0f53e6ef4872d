"""`explain`."""

import sys
from argparse import Namespace
from pathlib import Path

from imapsort.actions.explain import Explanation, explain_file, explain_known
from imapsort.cli import accounts, events, output
from imapsort.config.settings import Account
from imapsort.engine.progress import Progress
from imapsort.errors import UsageError
from imapsort.learn.classifiers import Evidence, Kind, Label
from imapsort.mail.message import MAX_MESSAGE_BYTES
from imapsort.mailfiles.finding import read_message
from imapsort.rules.moves import Action
from imapsort.rules.senders import Standing
from imapsort.store.log import Event
from imapsort.store.state import open_for_reading

REASONS_SHOWN = 6
WORDS_SHOWN = 8
_DECISIONS = {
    Action.MOVED: ("spam: arriving now, it would go to {}", "red"),
    Action.SET_ASIDE: ("a close call: arriving now, it would be set aside in {}", "yellow"),
    Action.FILED: ("good mail: arriving now, it would be filed into {}", "green"),
    Action.WARNED: (
        "a possible impostor: it stays in INBOX, as there is no unsure folder",
        "yellow",
    ),
    None: ("not junked: it may stay in INBOX", "green"),
}
_KINDS = {
    Kind.LETTER: "written by a person, to you",
    Kind.NOTICE: "about your own order, money, account, booking or device",
    Kind.POST: "part of a discussion on a list",
    Kind.MAILING: "the same for all who get it",
}
# Each with the chance of spam from which it is said.
_IN_WORDS = (
    (0.99, "almost surely spam"),
    (0.9, "very likely spam"),
    (0.5, "more likely spam than not"),
    (0.1, "probably good mail"),
    (0.0, "very likely good mail"),
)


def explain(arguments: Namespace) -> int:
    chosen, given, key, raw = accounts.chosen(arguments), arguments.message, None, b""
    if given.isascii() and given.isdigit() and len(given) < 19:
        ((name, (event,)),) = events.find(chosen, [int(given)]).items()
        chosen, key = tuple(each for each in chosen if each.name == name), event.key
    else:
        raw = (
            sys.stdin.buffer.read(MAX_MESSAGE_BYTES) if given == "-" else read_message(Path(given))
        )
        if not raw.strip():
            raise UsageError("No message came on standard input; pipe one in, or give an ID.")

    def job(account: Account, progress: Progress) -> Explanation:
        with open_for_reading(account) as state:
            return (
                explain_known(state, key, progress) if key else explain_file(state, raw, progress)
            )

    outcomes = accounts.serve(chosen, job)
    if arguments.json:
        outcomes.say_json(_as_json)
    else:
        for number, (account, explanation) in enumerate(outcomes.results):
            if number:
                output.say()
            _say(account, explanation)
    return outcomes.exit_code


def _sides(explanation: Explanation) -> tuple[list[Evidence], list[Evidence]]:
    ranked = explanation.evidence
    for_spam = [each for each in ranked if each.weight > 0]
    return for_spam, [each for each in ranked if each.weight < 0]


def _say(account: Account, found: Explanation) -> None:
    assessment, decision = found.assessment, found.decision
    outcome, style = _DECISIONS[decision.action]
    opinion, standing = assessment.opinion, assessment.standing
    in_words = next(words for least, words in _IN_WORDS if opinion.probability >= least)
    lines = {
        "Account": account.name,
        "From": found.sender or "(no sender)",
        "Subject": found.subject or "(no subject)",
        "History": "; then ".join(map(_happened, found.history)),
        "Decision": outcome.format(decision.folder),
        "Why": decision.reason,
        "Kind": f"{opinion.kinds.likeliest}: {_KINDS[opinion.kinds.likeliest]}",
        "Sender": standing is not Standing.STRANGER
        and standing not in decision.reason
        and standing,
        "Chance": f"{in_words} ({events.chance(opinion.score)} spam; "
        f"mail is junked above {events.chance(assessment.limit)})",
        "Learned": _learned(found),
    }
    for title, text in lines.items():
        if text:
            output.say(f"{title:<10}{text}", style if title == "Decision" else None, hanging=10)
    for title, side in zip(("For spam", "For good mail"), _sides(found), strict=True):
        if side:
            output.say()
            output.say(f"{title}: {sum(each.weight for each in side):+.1f} in all", "bold")
            _say_evidence(side)


def _happened(event: Event) -> str:
    what = event.reason if event.action is Action.LEARNED else event.action
    why = "" if event.score is None else f" ({events.why(event)})"
    return f"{what} on {output.local_time(event.time)}{why}"


def _learned(found: Explanation) -> str:
    if not found.labelled:
        return ""
    kind = "spam" if found.labelled.label is Label.SPAM else "good mail"
    taken = f"as {kind}" if found.believed else f"no, as it does not seem to be {kind}"
    return f"{taken} ({found.labelled.reason})"


def _say_evidence(side: list[Evidence]) -> None:
    """The reasons first. Single words tell little, so they share a row. The rows add up."""
    reasons = [each for each in side if each.where == "sender"][:REASONS_SHOWN]
    wording = [each for each in side if each.where in ("text", "wording")]
    rest = [each for each in side if each not in reasons and each not in wording]
    words = [each.text for each in wording if each.where == "text" and len(each.text) > 3]
    such_as = f", such as: {', '.join(words[:WORDS_SHOWN])}" if words else ""
    rows = [([each], each.text) for each in reasons]
    rows += [
        (wording, f"its wording{such_as}"),
        (rest, rest[0].text if len(rest) == 1 else "the rest"),
    ]
    for pieces, text in rows:
        if abs(weight := sum(each.weight for each in pieces)) >= 0.05:
            output.say(f"{weight:+7.1f}  {text}", hanging=9)


def _as_json(found: Explanation) -> dict[str, object]:
    (for_spam, for_ham), assessment = _sides(found), found.assessment
    return {
        "sender": found.sender,
        "subject": found.subject,
        "score": assessment.opinion.score,
        "probability": assessment.opinion.probability,
        "threshold": min(assessment.limit, sys.float_info.max),
        "kind": assessment.opinion.kinds.likeliest,
        "verdict": "spam" if found.decision.action is Action.MOVED else "ham",
        "action": found.decision.action,
        "folder": found.decision.folder or None,
        "reason": found.decision.reason,
        "sender_standing": assessment.standing.name.lower(),
        "evidence": {
            "spam": [each._asdict() for each in for_spam[:20]],
            "ham": [each._asdict() for each in for_ham[:20]],
        },
    }
