"""Work with nobody present: starting schedules when they are due, and doing rows for another process.

Start at `worker_process.py`. The chat app runs `scheduler.py` too, and fires schedules while no worker is up.
"""
