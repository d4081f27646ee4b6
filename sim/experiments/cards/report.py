"""Worths and verdicts as a study's figures and sentences."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from sim.engine.series import Series
from sim.experiments.cards import patch
from sim.experiments.cards.cards import rows_without_copies
from sim.experiments.cards.combos import SCREEN, Combo, Screen, bar_for
from sim.experiments.cards.design import Group
from sim.experiments.cards.records import OFFERED, TAKEN
from sim.experiments.cards.ways import come_to_seats
from sim.experiments.cards.worths import Valuer, Worths, within
from sim.inputs.shell import command_line, with_setting, without_bots
from sim.plugins.catalog import LEARNED
from sim.results import formats
from sim.results.labels import plain
from sim.results.summary import CardWorth, Figure, Finding
from sim.stats.intervals import USUAL, Estimate, normal_reach, wilson

MOST_LISTED: Final = 8
HARDLY_EVER: Final = 0.03


class Report:
    def __init__(self, valuer: Valuer, base: Series) -> None:
        self.valuer, self.arm, self.is_share = valuer, base.arm, not base.arm.plays_for_score

    def _shares(self, card: int) -> bool:
        return self.is_share or self.valuer.group_of(card).how == "role"

    def points(self, worths: Worths, card: int) -> str:
        share = self._shares(card)
        return f"{formats.stated(worths.worth(card), share, signed=True)} points" + " of score" * (not share)

    def listed(self, worths: Worths, costs: dict[int, Estimate]) -> list[CardWorth]:
        found, is_as_piloted = [], worths.variant is self.valuer.variant
        for card, curve in worths.curves.items():
            own, how = worths.cards[card], self.valuer.group_of(card).how
            taken, when = self._usage(card) if how == "chosen" and is_as_piloted else (None, None)
            found.append(
                CardWorth(
                    name=own.title,
                    group=own.group,
                    part=self._part(card),
                    players=self.valuer.players,
                    how=how,
                    worth=Figure.of(worths.worth(card)),
                    share=self._shares(card),
                    cost=own.cost,
                    taken=taken,
                    round=when,
                    verdict=self._kind(worths, card) * (card in curve.named),
                    games=worths.games,
                    curve=curve.at(own.cost),
                    band=curve.band,
                    fair_cost=Figure.of(costs[card]) if card in costs else None,
                )
            )
        return found

    def _part(self, card: int) -> str:
        group = self.valuer.group_of(card)
        ways = [each.how for each in self.valuer.groups if each.name == group.name]
        if ways.count(group.how) > 1:
            return f"such as {self.valuer.cards[group.cards[0]].title}"
        return f"that are {group.how}" * (len(ways) > 1)

    def _usage(self, card: int) -> tuple[Figure | None, Figure | None]:
        """In the pilot, where each seat does as it likes."""
        assert self.valuer.pilot
        entries = self.valuer.pilot.entries
        own = entries[(entries["card"] == card) & (entries["kind"] == self.valuer.design.kinds[card])]
        offers, rounds = int((own["what"] == OFFERED).sum()), own["round"][own["what"] == TAKEN]
        if not offers:
            return None, None
        low, high = wilson(len(rounds) / offers, offers, normal_reach(USUAL))
        when = Figure.of(within(rounds.mean(), rounds.std() / np.sqrt(len(rounds)))) if len(rounds) >= 10 else None
        return Figure(value=len(rounds) / offers, low=low, high=high), when

    def _kind(self, worths: Worths, card: int) -> str:
        """A threat that costs the players many wins is strong, which only its numbers can tell."""
        odd = patch.oddities(self.valuer, worths, card)
        if self._may_be_threats(self.valuer.group_of(card)) and odd and abs(odd[0][1]) > patch.UNUSUAL:
            return "overpowered" if odd[0][1] > 0 else "underpowered"
        return "overpowered" if worths.excess(card) > 0 else "underpowered"

    def _may_be_threats(self, group: Group) -> bool:
        """Those that seats come by and play are not."""
        pilot = self.valuer.pilot
        are_played = pilot and len(pilot.about(group.cards).of(TAKEN)) and come_to_seats(pilot, group.cards)
        return group.how == "turned" or (group.how == "dealt" and not are_played)

    def _finding(self, kind: str, text: str, size: float, **more: Any) -> Finding:
        return Finding(kind=kind, text=text, size=size, players=self.valuer.players, **more)

    def _beside_sound(self, worths: Worths, card: int) -> str:
        cost, curve, share = worths.cards[card].cost, worths.curves[card], self._shares(card)
        low, high = (formats.number(curve.at(cost) + way * curve.band, share, 1, True).rstrip("%") for way in (-1, 1))
        return f"where a sound card{'' if cost is None else f' that costs {cost:g}'} is worth {low} to {high}"

    def verdict(self, worths: Worths, card: int) -> Finding:
        own, kind = worths.cards[card], self._kind(worths, card)
        text = f"{own.title} is too {'strong' if kind == 'overpowered' else 'weak'}"
        text += " for its cost" * (own.cost is not None)
        text += f": it is worth {self.points(worths, card)}, {self._beside_sound(worths, card)}."
        text += " That is at an equal price, and seats compete for it." * (self.valuer.group_of(card).how == "won")
        size = 1 - 0.5 / (1 + abs(worths.excess(card)) / self.valuer.narrowest(self.valuer.group_of(card)))
        again = command_line(["sim", "balance" if own.numbers else "audit", *self._words()])
        return self._finding(kind, text, size, estimate=Figure.of(worths.worth(card)), card=own.title, next=again)

    def _words(self) -> list[str]:
        return list(without_bots(self.arm.words) if self.arm.lineup == [LEARNED] else self.arm.words)

    def add_mend(self, finding: Finding, before: Worths, after: Worths, card: int, mend: patch.Mend | None) -> None:
        own = after.cards[card]
        if mend is None or card not in after.curves:
            finding.text += " No one number in its row that was tried brings it into line." * bool(own.numbers)
            return
        tried = f"{plain(mend.column)} {mend.value:g}, it is worth {self.points(after, card)}, on fresh deals"
        tried += " with the other mends" * (len(after.variant.settings) > len(before.variant.settings) + 1)
        tried += f", {self._beside_sound(after, card)}."
        if not patch.is_in_line(after, card, before.curves[card].band):
            finding.text += f" No mend was confirmed. With the nearest, {tried}"
            return
        finding.fix = str(own.setting(mend.column, mend.value))
        finding.text += f" With {tried}"
        finding.next = command_line(["sim", "cards", *with_setting(self._words(), finding.fix)])

    def combo(self, worths: Worths, combo: Combo) -> Finding:
        first, second = (worths.cards[card].title for card in combo.pair)
        text = f"{first} with {second} is a broken pair: together they are worth"
        text += f" {formats.stated(combo.gain, self.is_share, signed=True)} points more than the two apart."
        size = 1 - 0.5 / (1 + (combo.gain.value or 0) / self.valuer.narrowest(self.valuer.group_of(combo.pair[0])))
        finding = self._finding("combo", text, size, estimate=Figure.of(combo.gain))
        if combo.example:
            seed, game = map(str, combo.example)
            finding.example = command_line(["sim", "replay", *self.arm.words, "--seed", seed, "--game", game])
        return finding

    def gaps(self, worths: Worths) -> Iterator[Finding]:
        valuer = self.valuer
        for name in (name for name, is_deck in valuer.left_out() if is_deck):
            unseen = "no seat was seen to pick, draw or turn up any of its rows. Keep each seat's cards in a list"
            why = valuer.refusals.get(name, unseen)
            what = "Part of the" if worths.curves.keys() & valuer.members[name] else "The"
            yield self._finding("not_valued", f"{what} sheet {name} could not be valued: {why}.", 0.4)
        for group in valuer.groups:
            if group.name in valuer.refusals and not worths.curves.keys() & group.cards:
                continue
            members = valuer.members.get(group.name, ()) if group.how == "role" else group.cards
            missing = [card for card in members if card not in worths.curves]
            titles = [worths.cards[card].title for card in missing]
            listed = _listed(titles)
            why = "hardly any seat was ever offered" if group.how == "chosen" else "chance hardly ever decides who has"
            if titles:
                text = (
                    f"{listed} could not be valued: in {worths.games:,} games, {why} {'them' if titles[1:] else 'it'}."
                )
                yield self._finding("not_valued", text, 0.4, card="" if titles[1:] else titles[0])

    def skipped(self) -> dict[str, str]:
        why = "no seat chooses, holds or turns up the rows, and they are no deck; try `sim sweep` on their cells"
        return {f"the sheet {name}": why for name, is_deck in self.valuer.left_out() if not is_deck}

    def without_cards(self) -> dict[str, str]:
        return {
            "every card": "no action names one, and a bare number is no name. Put a row of a sheet or a name in the"
            " action, as in ('buy', card), or name it in `describe`"
        }

    def method(self, worths: Worths) -> Iterator[str]:
        valuer, is_for_table = self.valuer, worths.exposures and worths.exposures.for_table
        luck = ", and the intervals cover the luck of its training" * bool(np.any(self.valuer.luck))
        cards = formats.plural(len(worths.curves), "card")
        if worths.curves:
            yield f"{worths.games:,} games of {self.valuer.bot} valued {cards}{luck}."
        if idle := [worths.cards[card].title for card in worths.curves if worths.is_idle(card)]:
            yield f"Seldom played by the seats that have them, so perhaps weaker than they look: {_listed(idle)}."
        if any(_is_steep(worths, group.cards) for group in valuer.groups):
            yield "Dear cards are worth far more than cheap ones, so each is judged only against those of like cost."
        if absent := rows_without_copies(self.arm.rules):
            yield f"Left out, for having 0 copies: {_listed(absent)}."
        for group in valuer.groups if valuer.has_rival_teams else ():
            if group.how == "dealt" or (group.how == "turned" and is_for_table):
                yield f"The worths of {group.name} are to the team {self.arm.game.team_names[0]}, whoever draws them."

    def reach_of_pairs(self, worths: Worths, screen: Screen) -> Iterator[str]:
        tested = np.argwhere(np.triu(~np.isnan(screen.errors)))
        if len(tested):
            size = screen.usual + bar_for(self.valuer, worths, tuple(tested[0]))
            size += 2 * SCREEN * float(np.nanmedian(screen.coarsest))
            points = formats.number(size, self.is_share, int(not self.is_share)).rstrip("%")
            pairs = formats.plural(len(tested), "pair")
            if self.is_share and size > 1:
                yield "The games were too few to find a combo. More --effort may do."
            else:
                yield f"{pairs} met often enough to be tested; a combo of {points} points would mostly be seen."


def _is_steep(worths: Worths, cards: list[int]) -> bool:
    costs = {card: worths.cards[card].cost or 0 for card in cards if card in worths.curves}
    return bool(costs) and worths.curves[min(costs)].is_steep(np.array([*costs.values()]))


def _listed(titles: list[str]) -> str:
    return ", ".join(titles[:MOST_LISTED]) + f" and {len(titles) - MOST_LISTED} more" * (len(titles) > MOST_LISTED)


def untaken(cards: list[CardWorth]) -> Iterator[str]:
    """A card that nobody wants may still lie within a wide band."""
    if titles := [card.name for card in cards if card.taken and card.taken.high < HARDLY_EVER and not card.verdict]:
        yield f"Within the band, but taken by under {HARDLY_EVER:.0%} of the seats that could: {_listed(titles)}."
