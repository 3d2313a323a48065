"""Chores on ten real apps: does each change get one card, does looking get none, and is all that is said true?"""
