"""Measurements of Footwork. docs/benchmarks.md has the method."""
