from collections.abc import Iterator

import httpx
import pytest

from footwork.demo.site.server import PracticeSite


@pytest.fixture
def shop() -> Iterator[PracticeSite]:
    with PracticeSite() as site:
        yield site


@pytest.fixture
def visitor(shop: PracticeSite) -> Iterator[httpx.Client]:
    with httpx.Client(base_url=shop.url, follow_redirects=True, trust_env=False, timeout=None) as client:
        yield client
