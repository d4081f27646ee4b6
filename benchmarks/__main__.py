"""`python -m benchmarks [PART...]` prints the tables of docs/speed.md, bots.md, learned.md and statistics.md."""

import sys

from benchmarks import calibration, learning, objects, speed, strength, threads, waiting

PARTS = {
    "waiting": waiting.report,
    "objects": objects.report,
    "peers": speed.against_peers,
    "bots": speed.bots,
    "threads": threads.report,
    "strength": strength.report,
    "learning": learning.report,
    "calibration": calibration.report,
}

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"the parts are {', '.join(PARTS)}")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
