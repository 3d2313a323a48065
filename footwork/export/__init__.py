"""A run as one HTML or Markdown file to pass on, with no secrets in it.

Start at `export_run.py`. `story.py` picks what is told.
"""
