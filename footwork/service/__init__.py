"""What the command line, the HTTP API, the MCP server and the Python API have in common.

`orders.py` says what is to be done, and `run_handle.py` starts it and follows it.
"""
