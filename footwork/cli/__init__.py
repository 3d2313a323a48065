"""The `footwork` command and its subcommands.

Start at `main.py`. Files are named after their commands, or after what they print.
"""
