"""Changing teams from the chat. Nothing that comes in here may run code on this machine."""
