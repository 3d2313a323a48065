"""A chat's events as what its page shows."""
