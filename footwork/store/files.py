"""A chat's files on disk: its screenshots, its workspace and what it has read."""

import hashlib
import shutil
from pathlib import Path
from uuid import UUID

from footwork.core.private_files import write_private
from footwork.store.room import needing_room
from footwork.store.workspace import Workspace


class ChatFiles:
    def __init__(self, home: Path, chat_id: str) -> None:
        # Chat ids come from the page, so only a real UUID may become part of a path.
        self._folder = home / "chats" / str(UUID(chat_id))
        self.workspace = Workspace(self._folder / "workspace")
        self.screenshots = Workspace(self._folder / "screenshots")
        self.evidence = self._folder / "evidence"
        self.browser_state = self._folder / "browser.state"

    def keep_screenshot(self, jpeg: bytes) -> str:
        """Named by content, so a page that did not change takes no more room."""
        name = f"{hashlib.sha256(jpeg).hexdigest()[:24]}.jpg"
        path = self.screenshots.folder / name
        with needing_room():
            if path.exists():
                # Writing it again could cut short a picture that is shown. Screenshots expire by this time.
                path.touch()
            else:
                write_private(path, jpeg)
        return name

    def delete(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)
