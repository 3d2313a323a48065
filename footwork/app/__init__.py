"""One process: what its users share, and each user's chats.

Start at `hub.py`. The other files are the process's background duties.
"""
