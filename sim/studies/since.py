"""What changed from one playing of a study to the next, in a few lines."""

from collections.abc import Iterator

from sim.experiments.pairs import apart
from sim.results import formats
from sim.results.comparison_text import in_words
from sim.results.summary import Finding, Summary


def changes_since(old: Summary, new: Summary) -> list[str]:
    lines = [*_figures(old, new), *_cards(old, new)]
    then, now = ({_subject(each): each for each in side.findings if each.size or each.fault} for side in (old, new))
    lines += [f"gone: {then[key].text}" for key in then if key not in now]
    lines += [f"new: {now[key].text}" for key in now if key not in then]
    return ["Since the last save:", *(f"  {line}" for line in lines or ["nothing has moved beyond chance."])]


def _subject(finding: Finding) -> tuple[object, ...]:
    return finding.kind, finding.players, finding.card, finding.metric


def _figures(old: Summary, new: Summary) -> Iterator[str]:
    for before, after in zip(old.arms, new.arms, strict=False) if new.command == "run" else ():
        names = [name for name in after.metrics if name in before.metrics]
        changes = {name: apart(before.metrics[name], after.metrics[name], len(names)) for name in names}
        if any(change.significant for change in changes.values()):
            yield f"{formats.plural(after.players, 'player')}: {in_words(new, before, after, changes)}."


def _cards(old: Summary, new: Summary) -> Iterator[str]:
    earlier = {(card.group, card.name, card.players): card for card in old.cards}
    for card in new.cards:
        was = earlier.get((card.group, card.name, card.players))
        if was and apart(was.worth, card.worth, len(new.cards)).significant:
            then, now = (formats.stated(each.worth, card.share, True) for each in (was, card))
            yield f"{card.name} was worth {then}, and is now worth {now}."
