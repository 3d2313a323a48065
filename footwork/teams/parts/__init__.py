"""AutoGen's agents, tools and workbenches that a team's author brings, held to Footwork's cards and limits.

Start at `interception.py`, then `guard.py`.
"""
