"""What all the chats of one user share."""

from dataclasses import dataclass

from footwork.browser.pool import BrowserPool
from footwork.core.settings import Settings
from footwork.routines.library import Library
from footwork.runs.casting import Casting
from footwork.runs.line import Line
from footwork.runs.schedules.book import ScheduleBook
from footwork.store.chats import Store
from footwork.store.logins import SavedLogins
from footwork.team.catalog import Catalog


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    browsers: BrowserPool
    casting: Casting
    attended: bool
    """Whether someone is there to answer questions."""
    approves_writes: bool
    runs_once: bool
    """The browser closes when the run ends."""
    logins: SavedLogins
    line: Line
    schedules: ScheduleBook
    teams: Catalog
    library: Library
