import shutil

import pytest

from footwork.core.errors import FootworkError
from footwork.core.settings import BUNDLE
from footwork.teams.catalog import Catalog, TeamFolder


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLE / "agents" / "web", tmp_path / "agents" / "mine")


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_files_saved_by_notepad_give_the_same_team(folder, tmp_path):
    for path in folder.iterdir():
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    mine, web = TeamFolder(folder), Catalog(tmp_path).load("web")
    assert (mine.spec, mine.prompts) == (web.spec, web.prompts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kind: surfer", "kind: swimmer", r"in “kind” of agent “web_surfer”: it should be 'assistant', 'surfer', "),
        ("title: Web", "title: [Web", "not valid YAML.*line 1"),
        ("title: Web", "title: Web\ntitle: Other", "'title' is given twice.*line 2"),
        ("title: Web", "", "in “title”: it is missing"),
        ("title: Web", "titel: Web", "no field 'titel'; the fields are .*title"),
        ("title: Web", "title: Web\nhuman_input: no", "in “human_input”: it should be 'always', 'at_end', "),
        ("handoffs: [coder]", "tools: [database/nothing]", "tools of web_surfer: there is no tool"),
        ("name: verifier", "name: web_surfer", "same name, web_surfer"),
        ("name: verifier", "name: ' '", "“name” of agent “ ”: give the agent a name"),
        ("prompt: verifier.md", "prompt: gone.md", r"prompt of verifier: .* no file 'gone\.md'; it has .*verifier\.md"),
        ("prompt: verifier.md", "prompt: ../mine/verifier.md", "prompt of verifier: .* no file"),
        ("prompt: verifier.md", "", "agent “verifier”: the kind verifier needs the field 'prompt'"),
        ("kind: verifier", "kind: verifier\n    tools: [x]", "no field 'tools'; its fields are name, kind"),
        ("kind: verifier", "kind: verifier\n    sees: [x]", "sees of verifier cannot name 'x'; the choices are person"),
    ],
)
def test_a_mistake_is_named_and_the_other_teams_still_load(folder, tmp_path, old, new, message):
    change(folder / "team.yaml", old, new)
    with pytest.raises(FootworkError, match=rf"^The file team\.yaml of the team “mine” .*{message}") as raised:
        Catalog(tmp_path).load("mine")
    assert str(tmp_path) not in str(raised.value)
    teams, mistakes = Catalog(tmp_path).load_all()
    assert mistakes == {"mine": str(raised.value)}
    assert teams[0].name == "web"


def test_a_prompt_is_text_but_for_the_date(folder):
    (folder / "verifier.md").write_text('{{ today }} {{ 7*7 }} {% x %} {"a": {"b": 1}}', encoding="utf-8")
    prompt = TeamFolder(folder).instructions("verifier.md")
    assert "time zone" in prompt
    assert prompt.endswith(' {{ 7*7 }} {% x %} {"a": {"b": 1}}')


def test_an_unknown_team_lists_the_known_ones(tmp_path):
    with pytest.raises(FootworkError, match=r"no team named '\.\./x'; the teams are: web"):
        Catalog(tmp_path).load("../x")
