"""Doing a routine for every row of a sheet. Start at `work.py`, then `plan.py` and `row_loop.py`."""
