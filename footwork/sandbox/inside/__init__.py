"""What runs inside the sandbox, as its first process.

It arrives over standard input, so an image needs only Python 3.9 or later: use the standard library and relative
imports alone. The host believes nothing that it says.
"""
