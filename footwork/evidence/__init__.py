"""What pages and documents showed, and checking an answer's quotes and links against it.

Start at `answer_check.py`. `pages_read.py` is the record, which `actions/evidence_and_traces.py` fills.
"""
