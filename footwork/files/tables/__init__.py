"""CSV and Excel files as people have them: what is really in one, and how to load it. Start at `reader.py`."""
