"""The filtering proxy that all of a chat's traffic passes.

Start at `filter.py`, which decides where a connection may go. `proxy.py` listens, and `relay.py` serves each client.
"""
