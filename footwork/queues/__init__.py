"""DBOS, which fires schedules' times and carries rows to workers.

Start at `dbos_queue.py`. Everything else reaches it through `loader.py`, since DBOS is slow to load.
"""
