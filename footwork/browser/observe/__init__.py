"""Looking at a page: what the model sees, what changed, and when it has settled."""
