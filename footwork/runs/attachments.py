"""Files that come with a message."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.store.workspace import Workspace


@dataclass(frozen=True)
class Attachment:
    name: str
    path: Path

    def copy_into(self, workspace: Workspace) -> str:
        """Returns its name there."""
        kept = None
        try:
            with self.path.open("rb") as source, (kept := workspace.reserve(self.name)).open("wb") as target:
                shutil.copyfileobj(source, target)
        except OSError as error:
            if kept:
                kept.unlink(missing_ok=True)
            raise FootworkError(f"{self.name} could not be attached: {error.strerror}.") from error
        return kept.name
