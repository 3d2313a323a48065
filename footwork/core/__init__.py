"""What every other folder shares: events, settings, errors and protocols."""
