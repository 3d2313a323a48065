"""One process and its users."""
