"""Doing a routine once, and checking each step. Start at `replayer.py`."""
