from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import pytest

from footwork.core.settings import Settings
from footwork.models import retry_fallback
from footwork.models.providers import PROVIDERS
from tests.models.harness import Harness
from tests.support.model_server import ModelServer


@pytest.fixture(autouse=True)
def _no_real_provider(monkeypatch: pytest.MonkeyPatch) -> None:
    variables = [name for provider in PROVIDERS for name in provider.key_variables + provider.address_variables]
    for name in (*variables, "OPENAI_API_VERSION", "FOOTWORK_MODEL", "FOOTWORK_SELECTOR_MODEL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def settings(tmp_path: Path) -> Settings:
    return Settings(home=tmp_path / "home")


@pytest.fixture
def server() -> Iterator[ModelServer]:
    with ModelServer() as running:
        yield running


@pytest.fixture
async def harness(server: ModelServer, settings: Settings, monkeypatch: pytest.MonkeyPatch) -> AsyncIterator[Harness]:
    harness = Harness(server, settings)

    async def note_pause(seconds: float) -> None:
        harness.pauses.append(seconds)

    monkeypatch.setattr(retry_fallback, "pause", note_pause)
    yield harness
    for model in harness.opened:
        await model.aclose()
