"""Reading people's files: documents, tables and pictures."""
