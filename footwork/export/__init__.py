"""A run as one HTML or Markdown file to pass on, or a chat as a colleague reads it, with no secrets in it.

Start at `export_run.py`. `story.py` picks what is told, and `shared_chat.py` draws a whole chat.
"""
