"""Chores played by a model, on Footwork or on browser-use, with every request counted. Start at __main__.py."""
