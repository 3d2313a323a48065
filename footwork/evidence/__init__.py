"""What pages and documents showed, and checking an answer against it."""
