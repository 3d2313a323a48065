import shutil

import pytest

from footwork.core.bundle import BUNDLE
from footwork.core.errors import FootworkError
from footwork.team.spec import TeamFolder, load_team


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLE / "agents" / "web", tmp_path / "web")


def prompts(team):
    return [team.instructions(agent) for agent in team.spec.agents if agent.prompt]


def test_files_saved_by_notepad_give_the_same_team(folder):
    for path in folder.iterdir():
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert TeamFolder(folder).spec == load_team("web").spec
    assert prompts(TeamFolder(folder)) == prompts(load_team("web"))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("team.yaml", "kind: surfer", "kind: swimmer", r"team\.yaml has a mistake in agents\.0\.kind"),
        ("team.yaml", "title: Web", "title: [Web", "not valid YAML.*line 1"),
        ("team.yaml", "name: verifier", "name: web_surfer", "same name"),
        ("team.yaml", "prompt: verifier.md", "prompt: gone.md", r"gone\.md cannot be read"),
        ("verifier.md", "{{ today }}", "{{ tomorrow }}", r"verifier\.md has a mistake: 'tomorrow'"),
    ],
)
def test_a_mistake_is_named(folder, file, old, new, message):
    (folder / file).write_text((folder / file).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(FootworkError, match=message):
        prompts(TeamFolder(folder))


def test_an_unknown_team_lists_the_known_ones():
    with pytest.raises(FootworkError, match=r"no team named '\.\./x'; the teams are: .*web"):
        load_team("../x")
