"""Making a routine from a finished run. Start at `save.py`."""
