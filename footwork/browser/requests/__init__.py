"""A page's requests: pausing them, following loads, and downloads."""
