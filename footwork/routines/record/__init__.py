"""Making a routine from a finished run. Start at `from_run.py`."""
