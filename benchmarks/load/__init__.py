"""Many people at once, many runs in a row, and a large store."""
