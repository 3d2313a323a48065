"""Browsers on other machines, under the same guards as one that Footwork starts itself."""
