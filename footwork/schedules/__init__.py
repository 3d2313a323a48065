"""Routines and tasks that run by the clock."""
