"""A chat's cookies and logins."""
