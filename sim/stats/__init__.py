"""From totals to estimates, intervals, differences and stopping rules. Nothing here plays a game."""
