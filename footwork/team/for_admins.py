"""What only an admin's team may hold, because it runs on this computer or decides where a key goes."""

from footwork.team.folder import TeamFolder
from footwork.team.spec import ORDERS, TeamSpec


def has_own_code(spec: TeamSpec) -> bool:
    """An agent or an order that is written in Python."""
    agents = list(spec.everyone())
    crews = [spec, *(agent.team for agent in agents if agent.team)]
    return any(agent.python_class for agent in agents) or any(crew.order not in ORDERS for crew in crews)


def admins_part(team: TeamFolder) -> str | None:
    if team.spec.mcp_servers:
        return "a tool server"
    if has_own_code(team.spec) or team.tools.file.exists():
        return "code that runs on this computer"
    if any(agent.model for agent in team.spec.everyone()):
        return "a model of its own"
    return None
