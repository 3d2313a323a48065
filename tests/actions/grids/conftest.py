"""Installs the grids from npm when they are first needed, and serves a bundle of each on loopback."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support.npm import bundle
from tests.support.site import Site, serve


@pytest.fixture(scope="session")
def bundles() -> Path:
    return bundle(Path(__file__).parent)


@pytest.fixture
def site(bundles: Path) -> Iterator[Site]:
    with serve(bundles) as site:
        yield site
