"""Decisions that need no input or output."""
