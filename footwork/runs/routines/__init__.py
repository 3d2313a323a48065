"""Routines in a chat: keeping, starting, replaying and repairing one."""
