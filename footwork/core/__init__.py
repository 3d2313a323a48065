"""What every other folder shares: events, settings, errors and protocols.

Start at `events/`, which lists all that can happen in a chat.
"""
