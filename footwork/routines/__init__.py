"""Chores that were taught once, and are repeated with no model."""
