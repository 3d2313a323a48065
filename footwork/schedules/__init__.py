"""Routines and tasks that run by the clock.

Start at `manage.py`; `work.py` is one run. `workers/scheduler.py` starts the runs when they are due.
"""
