"""MCP servers as a team.yaml declares them."""

from footwork.core.declared import Declared


class ServerSpec(Declared):
    command: list[str] = []
    """Started on this machine, and spoken to over stdio."""
    env: dict[str, str] = {}
    url: str | None = None
    headers: dict[str, str] = {}
    read_only: bool | list[str] = False
    """Which of its tools need no approval: all, none, or these."""
