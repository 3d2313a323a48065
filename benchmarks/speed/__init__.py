"""Speed, size and memory, against other browser agents."""
