"""`python -m benchmarks.planted [NAME[@SEED]...]`: whether `sim cards` names a card that was broken on purpose.

Each case takes three to six minutes. The cards that were planted should be the first findings, and a sound game should
have none. Without a name, each planted case is run once, and each sound game with 20 seeds, each with its own
training. docs/cards.md gives the figures of Tidepool, Airship and Funfair. Tidepool's and Funfair's sheets were first
evened out by the worths that `sim cards` gave with other seeds.
"""

import sys
import time
from pathlib import Path
from typing import Any

import sim
from benchmarks.timing import heading, row

ROOT = Path(__file__).parent.parent
BAZAAR, TOWN = ROOT / "benchmarks" / "games" / "bazaar.py", ROOT / "examples" / "town.py"
FAIR = ROOT / "tests" / "fixtures" / "fair.py"
FORDS, DRAFT, MARKET = (BAZAAR.with_stem(name) for name in ("fords", "wunderkammer", "saltmarket"))
BRIDGES, ALLOTMENT, QUAY = (BAZAAR.with_stem(name) for name in ("bridges", "allotment", "quay"))
TIDEPOOL, AIRSHIP, FUNFAIR = (BAZAAR.with_stem(name) for name in ("tidepool", "airship", "funfair"))
SEEDS = 20
MENDED_TOWN = {"buildings.mint.cost": 6, "buildings.cathedral.cost": 13}

Case = tuple[str | Path, dict[str, Any]]
SOUND: dict[str, Case] = {
    "millrace": ("millrace", {}),
    "heist": ("heist", {}),
    "bazaar": (BAZAAR, {}),
    "town": (TOWN, MENDED_TOWN),
    "fords": (FORDS, {}),
    "wunderkammer": (DRAFT, {}),
    "saltmarket": (MARKET, {}),
    "bridges": (BRIDGES, {}),
    "allotment": (ALLOTMENT, {}),
    "quay": (QUAY, {}),
    "tidepool": (TIDEPOOL, {}),
    "airship": (AIRSHIP, {}),
    "funfair": (FUNFAIR, {}),
    "inert": (FAIR, {f"goods.{name}.bonus": 0 for name in ("apple", "bell", "candle", "drum")}),
}
PLANTED: dict[str, Case] = {
    "millrace-coins": ("millrace", {"cards.carter.coins": 9}),
    "millrace-points": ("millrace", {"cards.shutters.points": 5}),
    "millrace-blank": ("millrace", {"cards.millwheel.cards": 0, "cards.millwheel.actions": 0}),
    "heist-event": ("heist", {"events.silent_alarm.amount": 9}),
    "heist-alert": ("heist", {"alerts.sirens.amount": 6}),
    "heist-item": ("heist", {"items.police_radio.amount": 9}),
    "heist-jammer": ("heist", {"items.jammer.amount": 9}),
    "heist-blank": ("heist", {"items.laptop.dice": 0}),
    "bazaar-points": (BAZAAR, {"goods.spice.points": 12}),
    "bazaar-income": (BAZAAR, {"goods.cart.income": 6}),
    "bazaar-dearest": (BAZAAR, {"goods.jewel.points": 40}),
    "bazaar-blank": (BAZAAR, {"goods.silk.points": 0}),
    "town-income": (TOWN, {}),
    "town-blank": (TOWN, MENDED_TOWN | {"buildings.library.points": 0}),
    # To each game's expert, these slips are worth 13 to 22 points.
    "tidepool-three": (TIDEPOOL, {"cards.lobster.cost": 3, "cards.blenny.shell": 8, "cards.spider_crab.bite": 0}),
    "airship-three": (
        AIRSHIP,
        {"cards.racehorse.fare": 11, "cards.blueprints.amount": 3, "cards.steam_tractor.weight": 8},
    ),
    "funfair-four": (
        FUNFAIR,
        {
            "cards.wall_of_death.cost": 6,
            "cards.tea_tent.power": 5,
            "cards.gallopers.income": 2,
            "cards.mirror_maze.points": 7,
        },
    ),
    "bridges-three": (BRIDGES, {"cards.black_knight.cost": 2, "cards.wolfhound.health": 13, "cards.drummer.cost": 9}),
    "allotment-three": (ALLOTMENT, {"cards.sunflower.points": 14, "cards.grapevine.rate": 3, "cards.tomato.thirst": 4}),
    "quay-four": (
        QUAY,
        {
            "cards.pearl_diver.points": 10,
            "cards.tea_house.income": 4,
            "cards.glassworks.cost": 4,
            "cards.clock_tower.points": 3,
        },
    ),
    # And these 6 to 13.
    "fords-three": (FORDS, {"cards.slinger.bolt": 5, "cards.war_ox.cost": 4, "cards.river_giant.health": 2}),
    "wunderkammer-three": (
        DRAFT,
        {"cards.amber_wasp.bonus": 2, "cards.fiji_mermaid.bonus": 6, "cards.jeweller.points": 1},
    ),
    "saltmarket-four": (
        MARKET,
        {"cards.orchard.makes": 3, "cards.dye_works.cost": 4, "cards.lighthouse.bonus": 2, "cards.bank.income": 1},
    ),
}

if __name__ == "__main__":
    heading("case", "changes", "findings on cards, in order", "seconds")
    for name in sys.argv[1:] or [*PLANTED, *(f"{name}@{seed}" for name in SOUND for seed in range(SEEDS))]:
        target, changes = (SOUND | PLANTED)[name.partition("@")[0]]
        seed, start = int(name.partition("@")[2] or 0), time.perf_counter()
        result = sim.cards(target, set=changes, seed=seed, bots=f"learned:seed={seed}")
        found = [
            f"{each.card} {each.kind}" + f" (`{each.fix}`)" * bool(each.fix) for each in result.findings if each.card
        ]
        found += [each.text.partition(":")[0] for each in result.findings if each.kind == "combo"]
        planted = "; ".join(f"{key}={value}" for key, value in changes.items())
        row(name, planted or "none", "; ".join(found) or "none", f"{time.perf_counter() - start:.0f}")
        print(result, file=sys.stderr)
