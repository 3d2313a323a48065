"""Puts the chat's files and the built-in teams inside the wheel, where footwork.core.settings looks for them."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = ("app.py", "chainlit.md", ".chainlit/config.toml", ".chainlit/translations/en-US.json", "public", "agents")


class BundleHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # force-include in pyproject.toml would also copy them into an editable install, where they would go stale.
        if version != "editable":
            build_data["force_include"].update({path: f"footwork/bundled/{path}" for path in BUNDLED})
