"""The store on PostgreSQL, which several machines can share."""
