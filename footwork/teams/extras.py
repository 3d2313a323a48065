"""What a team needs that is installed only on request."""

import os
from importlib.util import find_spec

from footwork.core.errors import FootworkError
from footwork.teams.spec import TeamSpec

CLASSIC_TEAM = "classic"
_WEB_SURFER_PACKAGES = ("markitdown", "magika")

# Importing the web surfer loads ONNX Runtime, which would start its telemetry. A team's own code may import it too.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def has_web_surfer() -> bool:
    """Imports nothing, since these packages take seconds to load."""
    return all(map(find_spec, _WEB_SURFER_PACKAGES))


def how_to_add_web_surfer(team: str) -> str:
    return (
        f"The team {team} needs AutoGen's web surfer, which is not installed; run scripts/setup --web-surfer, "
        "or install Footwork with its extra, as footwork[web-surfer]."
    )


def check_installed(team: str, spec: TeamSpec) -> None:
    if any(agent.kind == "classic_surfer" for agent in spec.everyone()) and not has_web_surfer():
        raise FootworkError(how_to_add_web_surfer(team))
