"""`footwork mcp`: chores and routines as the tools of an MCP server.

`server.py` speaks the protocol, `calls.py` carries out each tool, and `following.py` waits on a run.
"""
