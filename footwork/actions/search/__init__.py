"""The ways to search: a configured service, or a search engine's own page."""
