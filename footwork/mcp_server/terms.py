"""What the person has allowed the assistant, in its configuration. No call can change it."""

from dataclasses import dataclass
from pathlib import Path

from footwork.core.errors import FootworkError

USUAL_WAIT = 50
"""In seconds. Many clients cancel a call after 60, whatever progress it reports."""


@dataclass(frozen=True)
class Terms:
    folders: tuple[Path, ...] = ()
    """With their links resolved."""
    wait: float = USUAL_WAIT
    approves_writes: bool = False

    def allowed_file(self, given: str, home: Path) -> Path:
        """Blocks. A refusal does not tell whether a file outside the folders exists."""
        if not self.folders:
            raise FootworkError(
                "No file of this computer may be attached. The person can allow a folder, by adding --folder and its "
                "path to Footwork's arguments in this assistant's configuration."
            )
        for path in (each for folder in self.folders if (each := self._inside(folder, given))):
            # By identity, since a name may be spelled in another letter case.
            if not any(each.samefile(home) for each in path.parents):
                return path
        raise FootworkError(
            f"{given[:200]!r} is not a file in {' or '.join(map(str, self.folders))}. "
            "Hidden files and Footwork's own cannot be attached."
        )

    @staticmethod
    def _inside(folder: Path, given: str) -> Path | None:
        try:
            path = folder / Path(given).expanduser()
            # Windows would sign in to another computer just to resolve a path on it.
            if path.drive.casefold() != folder.drive.casefold():
                return None
            path = path.resolve()
            is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            return path if not is_hidden and path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None
