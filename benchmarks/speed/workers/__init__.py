"""The other contenders. Each runs in a process of its own, and imports nothing of Footwork."""
