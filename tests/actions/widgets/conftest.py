"""Serves the real widgets from npm."""

from tests.support.bundled_site import bundles, site

__all__ = ["bundles", "site"]
