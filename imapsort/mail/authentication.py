"""Which Authentication-Results (RFC 8601) the user's own provider wrote, and what they say.

A sender can write such reports too, but only below the Received line with which the provider
took the message in. Reports above that line are the provider's. Many providers write theirs
right below it, and there the author's name must be the provider's or one that has been learned.
Microsoft and Proton Bridge may put the header in another order, so there the name alone counts.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from imapsort.mail.domains import address_site
from imapsort.mail.message import Authenticity, Message
from imapsort.mail.mime import Fields
from imapsort.mail.results import Result, parse_report
from imapsort.mail.route import Hop, operator

MAX_REPORTS = 20
MESSAGES_TO_LEARN_FROM = 20
NEARLY_EVERY = 0.8  # mail from the provider's own users often has no report
STRAY_SHARE = 0.02

FORWARDED_BY = "forwarded by "
UNKNOWN_RELAY = "failed authentication behind an unknown list or forwarder"

_REORDERING = ("outlook.com", "protonmail.ch")
_ENFORCED = re.compile(r"\b(?:p|policy|action|dis)=(?:o?reject|quarantine)")


class Report(NamedTuple):
    author: str
    depth: int  # 0 above the provider's first Received line, 1 right below it, and so on
    results: Sequence[Result]

    def tells_of(self, *methods: str) -> bool:
        return any(result.method in methods for result in self.results)


def reports_in(fields: Fields, hops: Sequence[Hop]) -> list[Report]:
    reports: list[Report] = []
    lines_above, provider = 0, operator(hops[0].by) if hops else ""
    for name, value in fields:
        if name == "received":
            lines_above += 1
        elif name == "authentication-results" and len(reports) < MAX_REPORTS:
            server, results = parse_report(value)
            depth = max(lines_above - len(hops) + 1, 0) if hops else 0
            # Microsoft leaves its own name out.
            author = "outlook.com" if server is None else operator(server)
            if provider in _REORDERING and author != provider:
                continue
            reports.append(Report(author, 0 if provider in _REORDERING else depth, results))
    return reports


def reporters(reports: Sequence[Report]) -> tuple[str, ...]:
    """Who may be the provider, each as `name/depth`: the authors of the topmost reports."""
    topmost = [report for report in reports if report.depth == reports[0].depth]
    useful = [report for report in topmost if report.tells_of("dmarc")] or topmost
    return tuple(dict.fromkeys(f"{report.author[-100:]}/{report.depth}" for report in useful))[:3]


def usual_reporter(counts: Mapping[str, int], messages: int) -> str | None:
    """The one to trust, given how often each of `reporters` stood on so many received messages."""
    by_name: Counter[str] = Counter()
    for reporter, count in sorted(counts.items()):
        by_name[_name_and_depth(reporter)[0]] += count
    if messages < MESSAGES_TO_LEARN_FROM or not by_name:
        return None
    name, total = by_name.most_common(1)[0]
    if total < NEARLY_EVERY * messages:
        return None
    # Mail between two users of one provider never comes in from outside, so depths vary.
    depths = [
        _name_and_depth(reporter)[1]
        for reporter, count in counts.items()
        if _name_and_depth(reporter)[0] == name and count > STRAY_SHARE * total
    ]
    return f"{name}/{max(depths, default=0)}"


def own_results(
    reports: Sequence[Report], hops: Sequence[Hop], trusted_reporter: str | None, *, bridged: bool
) -> list[Result]:
    """In `bridged` mail a sender's report may stand among the provider's, under the same name."""
    if trusted_reporter:
        name, depth = _name_and_depth(trusted_reporter)
        own = [report for report in reports if report.author == name and report.depth <= depth]
    else:
        own = [report for report in reports if _seems_own(report, hops)]
    if bridged:
        return _least_favourable([report for report in own if report.depth <= own[0].depth])
    results: list[Result] = []
    for report in own:
        # A provider writes its reports together, and what follows came with the message.
        if report.depth > own[0].depth:
            break
        # Some give each signature a report of its own, but a sender could add one more.
        repeatable = {"dkim"} if report.depth == 0 else set()
        settled = {result.method for result in results} - repeatable
        results += [result for result in report.results if result.method not in settled]
        if report.tells_of("dmarc") and report.tells_of("spf", "dkim"):
            break
    return results


def authenticate(
    results: Sequence[Result],
    sealers: Sequence[str],
    message: Message,
    known_relays: Collection[str],
) -> tuple[Authenticity, list[str]]:
    """What the results say of the From address, and the traits that tell of a relay.

    Lists and forwarders break DMARC and SPF, but anyone can run one. So only one that has brought
    good mail excuses a failure that the sender's domain asks to have refused. `sealers` are the
    sites in the ARC seals, the newest first, less the provider's own.
    """
    site = address_site(message.sender)
    is_listed = bool(message.list_id) and _vouch_for(results, address_site(message.list_id))
    forwarder = None if is_listed else _forwarder(results, sealers, site)
    traits = [FORWARDED_BY + forwarder] if forwarder else []
    failure = _failure(results, site)
    if failure is None:
        return Authenticity.AUTHENTIC if _proves(results, site) else Authenticity.UNKNOWN, traits
    came_forged = any(_passed(each, "arc") and "dmarc=fail" in each.remarks for each in results)
    if came_forged or not (is_listed or forwarder is not None):
        return Authenticity.FORGED, traits
    if (message.list_id if is_listed else forwarder) in known_relays:
        return Authenticity.UNKNOWN, traits
    is_refused = _ENFORCED.search(failure.remarks)
    return Authenticity.FORGED if is_refused else Authenticity.UNKNOWN, [*traits, UNKNOWN_RELAY]


def relay_of(message: Message) -> str:
    """The list or forwarder that a message came through, or ""."""
    named = (trait for trait in message.traits if trait.startswith(FORWARDED_BY))
    return next(named, "").removeprefix(FORWARDED_BY) or message.list_id


def _name_and_depth(reporter: str) -> tuple[str, int]:
    name, _, depth = reporter.rpartition("/")
    return (name, int(depth)) if name and depth.isdecimal() else (operator(reporter), 1)


def _seems_own(report: Report, hops: Sequence[Hop]) -> bool:
    if report.depth != 1:
        return report.depth == 0
    # iCloud reports as icloud.com and receives as p00-icloudmta; Posteo has .de and .name.
    brand = report.author.partition(".")[0]
    return any(
        operator(hop.by) == report.author
        or (len(brand) > 4 and any(word.startswith(brand) for word in re.split("[.-]", hop.by)))
        for hop in hops
    )


def _is_about(result: Result, site: str) -> bool:
    """A result that names no domain is taken to be about the sender's."""
    return not result.domain or address_site(result.domain) == site


def _vouch_for(results: Sequence[Result], site: str) -> bool:
    return any(
        (_passed(result, "dkim") or _passed(result, "spf"))
        and result.domain
        and _is_about(result, site)
        for result in results
    )


def _passed(result: Result, method: str) -> bool:
    return (result.method, result.outcome) == (method, "pass")


def _proves(results: Sequence[Result], site: str) -> bool:
    dmarc = next((result for result in results if result.method == "dmarc"), None)
    passed = dmarc is not None and dmarc.outcome == "pass" and _is_about(dmarc, site)
    return bool(site) and (passed or _vouch_for(results, site))


def _failure(results: Sequence[Result], site: str) -> Result | None:
    """DMARC's; or that of SPF for the sender's site, where nothing passed for it."""
    dmarc = next((result for result in results if result.method == "dmarc"), None)
    if dmarc and dmarc.outcome == "fail":
        return dmarc
    if not site or _proves(results, site):
        return None
    spf = (result for result in results if result.method == "spf" and _is_about(result, site))
    return next((result for result in spf if result.outcome in ("fail", "hardfail")), None)


def _forwarder(results: Sequence[Result], sealers: Sequence[str], site: str) -> str | None:
    """Who passed on and sealed a message (RFC 8617): "" if that is not told, None if nobody did.

    Large hosts seal for all their customers, so a proven envelope sender is the better name.
    """
    if not any(_passed(result, "arc") for result in results):
        return None
    for result in results:
        if _passed(result, "spf") and result.domain:
            return None if _is_about(result, site) else address_site(result.domain)
    return next(iter(sealers), "")


def _least_favourable(reports: Sequence[Report]) -> list[Result]:
    """For each method, the results of the one report that says the worst."""

    def favour(results: Sequence[Result]) -> tuple[bool, bool]:
        outcomes = {result.outcome for result in results}
        return "pass" in outcomes, "fail" not in outcomes

    chosen: list[Result] = []
    for method in ("dmarc", "dkim", "spf", "arc"):
        told = ([each for each in report.results if each.method == method] for report in reports)
        chosen += min((results for results in told if results), key=favour, default=[])
    return chosen
