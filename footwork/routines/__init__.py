"""Chores that were taught once, and are repeated with no model.

Start at `file_format.py`. `record/` makes a routine from a run, `replay/` does it once, and `batch/` for every row.
"""
