"""The chat page. The only folder that imports Chainlit."""
