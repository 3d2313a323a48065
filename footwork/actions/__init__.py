"""What can be done in a browser, and the gate that every action passes.

Start at `gate.py`, which lists the tools, and calls `approval_check.py` before each and `report.py` after it. The
tools' own files are named after them, and work with the `ActionContext` of `action.py`.
"""
