"""Finding, starting and ending Chromium, and the pool that shares it among chats."""
