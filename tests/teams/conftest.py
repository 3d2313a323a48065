import pytest
import yaml


@pytest.fixture
def own(tmp_path, start):
    """Starts a chat with a team of these agents. Each one's prompt is "You are NAME."."""

    def start_own(*agents, files=None, attended=True, **fields):
        folder = tmp_path / "home" / "agents" / "own"
        folder.mkdir(parents=True, exist_ok=True)

        def declared(agent):
            agent = {"kind": "assistant", **({"name": agent} if isinstance(agent, str) else agent)}
            if agent["kind"] in ("assistant", "surfer", "verifier"):
                agent["prompt"] = f"{agent['name']}.md"
                (folder / agent["prompt"]).write_text(f"You are {agent['name']}.")
            if "team" in agent:
                agent["team"] = {**agent["team"], "agents": list(map(declared, agent["team"]["agents"]))}
            return agent

        (folder / "team.yaml").write_text(yaml.dump({"title": "Own", "agents": list(map(declared, agents)), **fields}))
        for name, text in (files or {}).items():
            (folder / name).write_text(text)
        return start(team="own", attended=attended)

    return start_own
