"""A small made-up outdoor shop, served on this machine, for the tour and the tests."""
