"""The entry point for `chainlit run app.py`. The `footwork` command starts the same chat from any folder."""

from footwork.chat.wiring import wire

wire()
