"""Serves the real grids from npm."""

from tests.support.bundled_site import bundles, site

__all__ = ["bundles", "site"]
