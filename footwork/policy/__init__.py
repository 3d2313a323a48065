"""Decisions that need no input or output: what may be opened, sent, remembered and shown.

Start at `oversight.py`, which holds a chat's rules, then `trust.py` and `reachable_hosts.py`.
"""
