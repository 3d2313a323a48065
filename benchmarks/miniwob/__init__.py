"""Footwork on MiniWoB++, whose pages come from the Farama Foundation's `miniwob` package (MIT licence)."""
