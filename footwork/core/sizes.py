"""Units of size. Both are written MB for the person."""

MEGABYTE = 1_000_000
MEBIBYTE = 2**20
"""Where another program counts so: the chat's upload, and a container's memory."""
