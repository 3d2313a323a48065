"""Files that were saved one after another, as one message."""

from footwork.chat.showing.markdown import as_plain_text
from footwork.chat.showing.sheet import Sheet
from footwork.core.events import FileSaved
from footwork.core.wording import count

_MOST_PICTURES = 6
_MOST_TABLES = 3


class SavedFiles:
    def __init__(self, sheet: Sheet, message_id: str) -> None:
        self.message_id = message_id
        self._sheet = sheet
        self._names: set[str] = set()
        self._pictures: set[str] = set()
        self._tables: set[str] = set()

    def add(self, saved: FileSaved) -> None:
        sheet, name = self._sheet, saved.name
        self._names.add(name)
        if saved.picture:
            self._pictures.add(name)
            if len(self._pictures) <= _MOST_PICTURES:
                sheet.picture(self.message_id, saved.picture, f"Picture: {name}", size="large")
        if saved.table:
            self._tables.add(name)
            if len(self._tables) <= _MOST_TABLES:
                sheet.card(self.message_id, "Table", key=name, name=name, **saved.table.model_dump())
        sheet.file(self.message_id, name)
        what = as_plain_text(name) if len(self._names) == 1 else count(len(self._names), "file")
        is_cut = len(self._pictures) > _MOST_PICTURES or len(self._tables) > _MOST_TABLES
        more = ". The first few are shown, and all can be downloaded." if is_cut else ""
        sheet.put(sheet.steps[self.message_id], output=sheet.marked(f"I saved {what}{more}"))
