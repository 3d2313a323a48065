"""What agents can call besides the browser: Python functions, MCP servers and the lasting memory."""
