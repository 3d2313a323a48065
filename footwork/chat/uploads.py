"""Chainlit sends a message on without the files that it no longer has, as after a restart, and says nothing."""

from chainlit.emitter import ChainlitEmitter
from chainlit.message import Message
from chainlit.types import MessagePayload


def notice_lost_uploads() -> None:
    """Each is passed on as a file that cannot be opened, so that the message is refused and given back."""
    process = ChainlitEmitter.process_message

    async def process_with_lost(emitter: ChainlitEmitter, payload: MessagePayload) -> Message:
        session = emitter.session
        for upload in payload.get("fileReferences") or []:
            lost = session.files_dir / "lost"
            session.files.setdefault(
                upload["id"],
                {"id": upload["id"], "name": "An attached file", "path": lost, "type": "text/plain", "size": 0},
            )
        message: Message = await process(emitter, payload)
        return message

    setattr(ChainlitEmitter, "process_message", process_with_lost)  # noqa: B010
