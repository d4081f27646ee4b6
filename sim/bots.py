"""The top-level `strategies` folder, as the package `sim.bots`.

We import our bots by this name, so that a designer's own strategies.py neither hides them nor is hidden by them.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent / "strategies")]
