"""A run as one file to pass on."""
