import re

import pytest

from footwork.core.settings import BUNDLE
from footwork.models.find_ollama import FoundOllama, find_ollama
from footwork.models.model_guide import ADVICE, CHORE_CENTS
from footwork.models.providers import PROVIDERS
from tests.support.model_server import ModelServer


def test_the_cost_is_the_range_in_the_benchmarks_and_each_provider_has_advice():
    lines = (BUNDLE / "docs" / "benchmarks.md").read_text(encoding="utf-8").splitlines()
    models = tuple(f"| `{each.default_model}`" for each in PROVIDERS if each.default_model)
    cents = [int(each) for line in lines if line.startswith(models) for each in re.findall(r"\$0\.(\d\d)", line)]
    assert (min(cents), max(cents)) == CHORE_CENTS
    assert ADVICE.keys() == {each.id for each in PROVIDERS}


@pytest.mark.parametrize(
    ("pages", "found"),
    [
        ({"/v1/models": {"data": [{"id": "qwen3:8b"}, {"id": "nomic-embed-text"}]}}, FoundOllama(["qwen3:8b"])),
        ({"/v1/models": {"data": None}, "/api/tags": {"models": []}}, FoundOllama([])),
        ({"/v1/models": {"data": []}}, None),
    ],
)
async def test_ollama_is_found_where_its_variable_says_while_it_runs(pages, found, monkeypatch):
    with ModelServer() as server:
        server.pages.update(pages)
        monkeypatch.setenv("OLLAMA_HOST", server.url.removeprefix("http://").removesuffix("/v1"))
        assert await find_ollama() == found
    assert await find_ollama() is None


async def test_an_address_with_a_mistake_finds_nothing(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "not an address")
    assert await find_ollama() is None
