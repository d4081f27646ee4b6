"""`python -m benchmarks.planted [NAME[@SEED]...]`: whether `sim cards` names a card that was broken on purpose.

Each case takes up to three minutes. The one that was planted should be the first finding, and with none there is none.
"""

import sys
import time
from pathlib import Path

import sim
from benchmarks.timing import heading, row

BAZAAR = Path(__file__).parent / "games" / "bazaar.py"
OFFERS = Path(__file__).parent.parent / "tests" / "fixtures" / "offers.py"
CASES = {
    "millrace": ("millrace", {}),
    "millrace-coins": ("millrace", {"cards.carter.coins": 9}),
    "millrace-points": ("millrace", {"cards.shutters.points": 5}),
    "millrace-blank": ("millrace", {"cards.millwheel.cards": 0, "cards.millwheel.actions": 0}),
    "heist": ("heist", {}),
    "heist-event": ("heist", {"events.silent_alarm.amount": 9}),
    "heist-alert": ("heist", {"alerts.sirens.amount": 6}),
    "heist-item": ("heist", {"items.laptop.dice": 6}),
    "bazaar": (BAZAAR, {}),
    "bazaar-cheap": (BAZAAR, {"goods.spice.points": 12}),
    "bazaar-useless": (BAZAAR, {"goods.silk.points": 0}),
    "bazaar-income": (BAZAAR, {"goods.cart.income": 6}),
    "offers": (OFFERS, {}),
    "offers-role": (OFFERS, {"knight": 6}),
}

if __name__ == "__main__":
    heading("case", "planted", "findings on cards, in order", "seconds")
    for name in sys.argv[1:] or CASES:
        target, changes = CASES[name.partition("@")[0]]
        start, result = time.perf_counter(), sim.cards(target, set=changes, seed=int(name.partition("@")[2] or 0))
        found = [
            f"{each.card} {each.kind}" + f" (`{each.fix}`)" * bool(each.fix) for each in result.findings if each.card
        ]
        planted = "; ".join(f"{key}={value}" for key, value in changes.items())
        row(name, planted or "nothing", "; ".join(found) or "none", f"{time.perf_counter() - start:.0f}")
        print(result, file=sys.stderr)
