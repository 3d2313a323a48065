"""Real mouse and keyboard input, and going to addresses."""
