"""Installs the widgets from npm when they are first needed, and serves a bundle of each on loopback."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support.npm import install, npm_once
from tests.support.site import Site, serve

_HERE = Path(__file__).parent
_BUNDLES = _HERE / "node_modules" / ".bundles"


@pytest.fixture(scope="session")
def bundles() -> Path:
    pages = sorted((_HERE / "pages").glob("*.js"))
    install(_HERE)
    npm_once(_HERE, pages, "run", "bundle", "--", *map(str, pages), f"--outdir={_BUNDLES}")
    return _BUNDLES


@pytest.fixture
def site(bundles: Path) -> Iterator[Site]:
    with serve(bundles) as site:
        yield site
