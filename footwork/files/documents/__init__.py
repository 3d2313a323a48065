"""Files as Markdown. Start at `converters.py`."""
