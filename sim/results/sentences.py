"""What a summary opens and closes with, and each of its findings as a line."""

from typing import Final

from sim.results.comparison_text import what_changed
from sim.results.formats import number, would_settle
from sim.results.summary import FAR, CardWorth, Finding, Summary, Verdict

MOST_FINDINGS = 5

NEARLY: Final = 0.5
MOST_NEARLY: Final = 3
MOST_FAR: Final = 6


def finding_line(summary: Summary, finding: Finding) -> str:
    if summary.command == "check":
        return f"{'FAULT' if finding.fault else 'warning'} [{finding.kind}] {finding.text}"
    if summary.command not in ("audit", "cards", "balance", "strategies"):
        return finding.text
    if (
        summary.command != "audit"
        or finding.card
        or finding.kind in ("weak_bots", "exploitable", "combo", "not_valued")
    ):
        return f"[{finding.kind}] {finding.text}"
    holds = {True: "It holds", False: "It does not hold", None: "Not settled"}[finding.holds]
    advice = f"; {would_settle(finding.games_to_settle)}" if finding.games_to_settle else ""
    return f"[{finding.kind}] {finding.text} {holds} with stronger bots{advice}."


def shown_findings(summary: Summary) -> list[Finding]:
    """Those that it leads with. A gate's table says it all."""
    return summary.findings[: MOST_FINDINGS * (summary.command != "gate")]


def further_findings(summary: Summary) -> list[Finding]:
    return summary.findings[MOST_FINDINGS:] * (summary.command != "gate")


def _verdict(summary: Summary) -> str:
    """What could not be judged comes first."""
    weak = "The bots are too weak for these figures to be trusted. " * any(
        f.kind == "weak_bots" for f in summary.findings
    )
    skipped = f"Not tested: {'; '.join(summary.skipped)}. " * bool(summary.skipped)
    skipped += _uneven(summary)
    if summary.findings or (summary.command != "audit" and not summary.cards):
        return (weak + skipped).strip()
    if summary.command == "audit":
        return f"{skipped}The audit found nothing wrong in what it tested."
    hardest = max(summary.cards, key=_least_fault)
    points = number(_least_fault(hardest), hardest.share).rstrip("%")
    seen = f" One that was {points} points from the curve would have been seen." * bool(hardest.band)
    idle = ", so nothing was changed" * (summary.command == "balance" and not summary.patch)
    verdict = f"{'With the patch, no' if summary.patch else 'No'} card is out of line{idle}."
    verdict += " That does not make so uneven a sheet balanced." * bool(_uneven(summary))
    return f"{skipped}{verdict}{seen}{_nearly(summary)}"


def _uneven(summary: Summary) -> str:
    """Many cards that are far from the curve widen the band for each other."""
    far = sorted((card for card in summary.cards if card.is_far), key=lambda card: -card.off_curve)
    sides = []
    for side, is_above in (("above", True), ("below", False)):
        names = list(dict.fromkeys(card.name for card in far if (card.worth.low > (card.curve or 0)) == is_above))
        more = f" and {len(names) - MOST_FAR} more" * (len(names) > MOST_FAR)
        sides += [f"Over {FAR * 100:g} points {side} the curve: {', '.join(names[:MOST_FAR])}{more}. "] * bool(names)
    advice = "No cost was found. If the cards have one, put `cost` in the names of its columns. "
    is_free = all(card.cost is None and card.how == "chosen" for card in far)
    return ("The sheet is uneven, so the band is wide. " + "".join(sides) + advice * is_free) * bool(sides)


def _nearly(summary: Summary) -> str:
    banded = sorted((card for card in summary.cards if card.band), key=_across, reverse=True)
    names = [card.name for card in banded if _across(card) > NEARLY][:MOST_NEARLY]
    return f" Nearest to the edge of the band: {', '.join(names)}." * bool(names)


def _across(card: CardWorth) -> float:
    """As a share of the way to the edge of the band."""
    return card.off_curve / (card.band or 1)


def _least_fault(card: CardWorth) -> float:
    """Its interval would then lie outside the band 39 times in 40."""
    return (card.band or 0) + card.worth.high - card.worth.low


def closing_line(summary: Summary) -> str:
    if summary.partial and summary.command in ("cards", "balance") and not summary.cards:
        return "PARTIAL: interrupted before any card was valued."
    if summary.partial:
        return "PARTIAL: interrupted. The figures are those of the games that were finished."
    if summary.command == "check":
        return _check_verdict(summary)
    if summary.command == "tune":
        return "The goals are met." if summary.status == "passed" else "The goals are not met."
    if summary.command in ("audit", "cards", "balance"):
        return _verdict(summary)
    return "" if summary.status == "done" else f"{summary.command.capitalize()} {summary.status}."


def _check_verdict(summary: Summary) -> str:
    games = sum(arm.games for arm in summary.arms)
    if summary.status != "passed":
        return "The game has faults."
    if any(finding.kind == "leak" for finding in summary.findings):
        return f"No fault in {games:,} games, but the bots may be seeing a secret."
    if summary.findings:
        return f"No fault in {games:,} games, but read the warning{'s' * (len(summary.findings) > 1)}."
    return f"Sound: no fault in {games:,} games."


def commands_for(check: Verdict) -> list[str]:
    return [f"To reproduce it: {check.reproduce}", f"To accept it: {check.accept}"] * bool(check.reproduce)


def opening_lines(summary: Summary) -> list[str]:
    """What each variant of a comparison changes."""
    changed = {each.label: what_changed(each) for each in summary.differences if summary.command in ("compare", "diff")}
    return [f"Changed{f' in {label}' * (len(changed) > 1)}: {text}" for label, text in changed.items()]
