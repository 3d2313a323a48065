"""What an admin does, for both the commands and the pages of Settings. Start at `accounts.py`."""
