"""Measurements of speed, strength and calibration. Run them with `python -m benchmarks`."""
