"""Telling people who are away, by email, chat service or webhook.

Start at `notifier.py`, which hears the chats, or at `targets.py`, which keeps a user's targets. `delivery.py` sends one
message, through the process in `sender.py`.
"""
