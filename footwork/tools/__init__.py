"""What agents can call besides the browser: Python functions, MCP servers and the lasting memory.

Start at `toolbox.py`, then `call_tool.py`. A team's tools.py imports what it needs from here.
"""

from footwork.tools.tool import ToolError, read_only, workspace

__all__ = ["ToolError", "read_only", "workspace"]
