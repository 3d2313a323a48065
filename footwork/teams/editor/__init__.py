"""Changing teams from the chat. Nothing that comes in may run code on this machine. Start at `save.py`."""
