"""Footwork: a team of agents that does chores in a real browser."""
