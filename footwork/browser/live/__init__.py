"""The live view: what the person sees of a chat's browser, and their own input into it."""
