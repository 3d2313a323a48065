"""Files as paged Markdown. The converters run in a process of their own."""
