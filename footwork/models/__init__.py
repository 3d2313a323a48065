"""Language models behind one small protocol. The only folder that imports pydantic-ai.

Start at `protocol.py`. `choice.py` picks the models, `retry_fallback.py` tries them, and `endpoint.py` calls one.
"""
