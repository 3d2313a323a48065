"""The filtering proxy that all of a chat's traffic passes."""
