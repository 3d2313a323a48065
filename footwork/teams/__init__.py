"""The agents and their team. The only folder that imports AutoGen.

Start at `spec.py` for team.yaml, then `run_team.py`, `next_speaker.py` and `agents/surfer.py`.
"""
