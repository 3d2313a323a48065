"""Asking the person before anything is changed on a site.

Start at `decision.py`, whose one function decides from plain data. `guard.py` gathers that data and carries the
verdict out, and `record.py` says what left the browser.
"""
