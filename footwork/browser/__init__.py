"""The real browser. The only folder that imports Playwright.

Start at `session.py`, a chat's own browser, which `chromium/pool.py` opens. `input/` acts on a page, `observe/`
looks at it, and `requests/` pauses what it sends for `approvals/` to rule on. `page/` runs inside each document.
"""
