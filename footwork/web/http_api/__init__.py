"""The HTTP API at /api/v1, for other programs. `app.py` puts it together, and `routes.py` has what it does."""
