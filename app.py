"""The entry point for `chainlit run app.py`. The `footwork` command starts the same chat from any folder."""

from footwork.web.chainlit_hooks import wire

wire()
