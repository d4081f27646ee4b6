"""`python -m benchmarks [PART...]` prints the tables of docs/speed.md, docs/bots.md and docs/statistics.md."""

import sys

from benchmarks import calibration, footprint, speed, strength, threads

PARTS = {
    "peers": speed.against_peers,
    "bots": speed.bots,
    "threads": threads.report,
    "footprint": footprint.report,
    "strength": strength.report,
    "calibration": calibration.report,
}

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"the parts are {', '.join(PARTS)}")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
