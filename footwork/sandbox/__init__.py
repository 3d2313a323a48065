"""Running code that a model wrote, confined to one chat's files."""
