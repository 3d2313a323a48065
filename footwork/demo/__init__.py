"""The tours, and the practice site that they run on. Start at `tours.py`."""
