"""The kinds of agent, and their tools. Start at `base.py`."""
