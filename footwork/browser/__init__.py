"""The real browser. The only folder that imports Playwright."""
