"""The server's side of the admin's pages of Settings. Start at `routes.py`."""
