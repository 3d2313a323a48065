"""The agents and their team. The only folder that imports AutoGen."""
