"""Language models behind one small protocol. The only folder that imports pydantic-ai."""
