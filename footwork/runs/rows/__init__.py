"""Doing a routine for every row of a sheet."""
