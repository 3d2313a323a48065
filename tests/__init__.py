"""A real package, because a dependency installs one of this name that would otherwise win."""
