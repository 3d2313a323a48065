"""Footwork's own addresses: the server's side of the dialogs, the files and the live view."""
