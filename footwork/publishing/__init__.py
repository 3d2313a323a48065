"""Teams and routines that one user shares with some or all of the others, as snapshots with no secrets.

Start at `preview.py`, which is what the user confirms. `teams.py` and `routines.py` each make one.
"""
