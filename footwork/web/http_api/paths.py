"""Where the API is, and its description under that."""

API = "/api/v1"
DOCS, DOCUMENT = "/docs", "/openapi.json"
