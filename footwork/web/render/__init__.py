"""A chat's events as what its page shows. Start at transcript.py."""
