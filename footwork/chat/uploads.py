"""Files between their upload and their message, which Chainlit keeps and can lose."""

import shutil
from pathlib import Path

from chainlit import config, server
from chainlit.emitter import ChainlitEmitter
from chainlit.message import Message
from chainlit.types import MessagePayload

from footwork.core.private_files import make_private_folder
from footwork.store.chats import Store


def keep_uploads_apart(home: Path, store: Store) -> None:
    """Chainlit deletes its folder as it closes, so another app on the same data must not be using that one."""
    shared = make_private_folder(make_private_folder(home / "chainlit") / ".files")
    for folder in shared.iterdir():
        if not store.is_alive(folder.name):
            shutil.rmtree(folder, ignore_errors=True)
    (own := shared / store.process).mkdir()
    for module in (config, server):
        setattr(module, "FILES_DIRECTORY", own)  # noqa: B010


def notice_lost_uploads() -> None:
    """Chainlit would go on without them, as after a restart. As files that cannot be opened, they get it refused."""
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
