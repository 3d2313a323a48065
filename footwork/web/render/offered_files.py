"""The files that a chat has offered so far, so that a link in a message gives the file as it was then."""

from dataclasses import dataclass
from urllib.parse import quote, unquote

from footwork.core.events import Event, FileSaved
from footwork.core.file_links import FileLink, replace_file_links
from footwork.store.kept_files import kept_name, names_in
from footwork.store.workspace import ORIGINALS
from footwork.web.render.markdown import as_plain_text

# Browsers know these by their content, though every file is served as plain bytes.
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


@dataclass(frozen=True)
class OfferedFile:
    name: str
    address: str
    picture: str | None
    """The address of what shows it."""
    run: str | None


class OfferedFiles:
    def __init__(self, chat_id: str) -> None:
        self.ticket_query = ""
        """What opens a link's address, which is fetched without the page's key."""
        self._chat = f"/footwork/chats/{chat_id}"
        self._latest: dict[str, OfferedFile] = {}
        self._originals: dict[str, OfferedFile] = {}
        self._run: str | None = None

    def __getitem__(self, name: str) -> OfferedFile:
        return self._latest[name]

    def hear(self, event: Event) -> None:
        self._run = event.run
        for name in names_in(event):
            address = f"{self._chat}/files/{quote(kept_name(event, name))}"
            if isinstance(event, FileSaved):
                picture = event.picture and f"{self._chat}/screenshots/{event.picture}"
            else:
                picture = address if name.lower().endswith(_PICTURES) else None
            if name in self._latest:
                self._originals.setdefault(f"{ORIGINALS}/{name}", self._latest[name])
            self._latest[name] = OfferedFile(name, address, picture, event.run)

    def linked(self, markdown: str, *, warns: bool) -> str:
        """A link to no file becomes plain words. Without `warns` nothing is added, as the file may be yet to come."""

        def instead(link: FileLink) -> str:
            target = as_plain_text(unquote(link.target))
            if file := self._meant_by(link):
                return f"[{link.label or as_plain_text(file.name)}]({file.address}{self.ticket_query})"
            if not link.names_a_file:
                # Such as a page's path with no site, which would lead into Footwork itself.
                return f"{link.label} ({target})" if target else link.label
            warning = f" (⚠ this chat has no file “{target}”)" if warns else ""
            return (link.label or target) + warning

        return replace_file_links(markdown, instead)

    def pictures_in(self, markdown: str) -> list[OfferedFile]:
        """Those that it shows as images."""
        links: list[FileLink] = []

        def note(link: FileLink) -> str:
            links.append(link)
            return ""

        replace_file_links(markdown, note)
        files = (self._meant_by(link) for link in links if link.is_image)
        return list(dict.fromkeys(file for file in files if file and file.picture))

    def _meant_by(self, link: FileLink) -> OfferedFile | None:
        own = {name: file for name, file in self._latest.items() if file.run == self._run}
        for files in (own, self._latest, self._originals):
            if name := link.meant_among([*files]):
                return files[name]
        return None
