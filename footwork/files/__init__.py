"""Reading people's files: as Markdown for a model (`documents/`), and as tables for code and batches (`tables/`).

Start at `file_kind.py`, which tells formats apart, and `worker_client.py`, which has a separate process do the reading.
"""
