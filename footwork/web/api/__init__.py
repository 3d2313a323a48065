"""The routes under /footwork/: the server's side of the dialogs, the files and the live view. Start at app.py."""
