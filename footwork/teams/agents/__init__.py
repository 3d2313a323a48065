"""The kinds of agent, and their tools."""
