"""Schedules' times and workers' rows, on DBOS."""
