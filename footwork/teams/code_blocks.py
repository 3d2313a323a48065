"""Finding the code in an agent's reply."""

from markdown_it import MarkdownIt

from footwork.sandbox.code import Code

_PYTHON = ("python", "python3", "py")
_SHELL = ("sh", "bash", "shell")


def code_in(reply: str) -> list[Code]:
    """Read as Markdown, so that it is the very blocks that the person is shown, with any backticks inside them."""
    fences = (token for token in MarkdownIt().parse(reply) if token.type == "fence" and token.content.strip())
    blocks = (((fence.info.lower().split() or [""])[0], fence.content) for fence in fences)
    return [Code("python" if name in _PYTHON else "sh", source) for name, source in blocks if name in _PYTHON + _SHELL]
