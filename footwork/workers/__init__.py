"""A process that does rows and schedules for the chat app."""
