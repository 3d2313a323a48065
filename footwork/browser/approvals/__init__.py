"""Asking the person before anything is changed on a site.

Start at `decision.py`, whose one function decides from plain data. `request_hold.py` holds each request, `consent.py`
gathers the data and carries the verdict out, and `action_record.py` says what left the browser.
"""
