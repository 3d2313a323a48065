"""Serves the real editors from npm."""

from tests.support.bundled_site import bundles, site

__all__ = ["bundles", "site"]
