"""Who gets in, and as whom. Start at middleware.py, which every request passes; install.py puts it in place."""
