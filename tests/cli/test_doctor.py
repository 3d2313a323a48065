import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from footwork.cli.doctor import doctor
from footwork.models.protocol import FromModel
from footwork.models.providers import PROVIDERS
from tests.support.model_server import HttpError, ModelServer

Examine = Callable[..., tuple[int, str]]


@pytest.fixture
def examine(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> Examine:
    """Runs the doctor with these variables, and with none of the developer's own models."""
    for provider in PROVIDERS:
        for variable in (*provider.key_variables, *provider.address_variables):
            monkeypatch.delenv(variable, raising=False)
    for variable in [name for name in os.environ if name.startswith("FOOTWORK_") and name != "FOOTWORK_BROWSER"]:
        monkeypatch.delenv(variable)

    def run(**variables: str) -> tuple[int, str]:
        for name, value in {"FOOTWORK_HOME": str(tmp_path / "home"), **variables}.items():
            monkeypatch.setenv(name, value)
        code = doctor()
        return code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def server() -> Iterator[ModelServer]:
    with ModelServer() as server:
        yield server


def test_having_no_model_is_said_and_is_not_a_failure(examine: Examine) -> None:
    code, output = examine()
    assert code == 0
    assert "ok       Browser: " in output
    assert "note     Model: none is set." in output
    assert output.endswith("Footwork is ready.\n")


def test_a_model_is_really_called(examine: Examine, server: ModelServer) -> None:
    server.answer_with(FromModel("ready"))
    code, output = examine(**server.env)
    assert code == 0
    assert "ok       Model openai-chat:scripted answers." in output
    assert len(server.requests) == 1


def test_every_model_is_tried_and_a_refused_key_is_not_printed(examine: Examine, server: ModelServer) -> None:
    server.answer_with(HttpError(401, f"Incorrect key: {server.key}"), FromModel("ready"), FromModel("ready"))
    models = {"FOOTWORK_MODEL": "openai-chat:first,openai-chat:second", "FOOTWORK_SELECTOR_MODEL": "openai-chat:small"}
    code, output = examine(**server.env | models)
    assert code == 1
    assert "PROBLEM  Model openai-chat:first: " in output
    assert "ok       Fallback model openai-chat:second answers." in output
    assert "ok       Model for picking speakers openai-chat:small answers." in output
    assert server.key not in output


def test_a_setting_that_does_not_parse_is_named(examine: Examine) -> None:
    code, output = examine(FOOTWORK_MAX_STEPS="many")
    assert code == 1
    assert "PROBLEM  Settings: FOOTWORK_MAX_STEPS cannot be 'many'" in output


def test_one_problem_does_not_hide_the_next(examine: Examine, tmp_path: Path) -> None:
    (tmp_path / "a-file").touch()
    code, output = examine(
        FOOTWORK_HOME=str(tmp_path / "a-file"), FOOTWORK_BROWSER=str(tmp_path / "missing"), FOOTWORK_MODEL="nameless"
    )
    assert code == 1
    folder, browser, model = (line for line in output.splitlines() if line.startswith("PROBLEM"))
    assert "FOOTWORK_HOME" in folder
    assert "FOOTWORK_BROWSER" in browser
    assert "FOOTWORK_MODEL" in model


def test_a_program_that_does_not_start_as_a_browser_is_a_problem(examine: Examine) -> None:
    code, output = examine(FOOTWORK_BROWSER=sys.executable)
    assert code == 1
    assert "PROBLEM  Browser: " in output
    assert "unexpectedly" not in output
