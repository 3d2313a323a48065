"""The database, its migrations, and each chat's files."""
