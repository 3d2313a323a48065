"""Running code that a model wrote, where it can do no harm: in bubblewrap or a container, or with approval on the host.

Start at `sandbox.py`. `run_block.py` runs one block, and talks to the supervisor in `inside/`.
`kernels.py` keeps a sandbox open for a chat whose variables last.
"""
