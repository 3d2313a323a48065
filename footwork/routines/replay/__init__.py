"""Doing a routine again, with no model."""
