"""A `site` that serves a bundle of each script in pages/, beside the test. npm installs what they need on first use."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support.npm import bundle
from tests.support.site import Site, serve


@pytest.fixture(scope="module")
def bundles(request: pytest.FixtureRequest) -> Path:
    return bundle(request.path.parent)


@pytest.fixture
def site(bundles: Path) -> Iterator[Site]:
    with serve(bundles) as site:
        yield site
