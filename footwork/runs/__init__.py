"""A run's life: start, steer, stop and continue.

Start at `chat.py`, which takes the person's messages and buttons, then `run.py`, and `event_log.py` for what is stored.
"""
