import pytest

from footwork.core.events import PersonSaid, RunEnded, RunStarted, new_id
from footwork.core.settings import Settings
from footwork.policy.logins import Login
from footwork.routines.library import Library
from footwork.routines.record.save import record
from footwork.routines.replay.replayer import Replayer
from footwork.store.workspace import Workspace
from tests.support.django_site import PASSWORD, USER, DjangoSite
from tests.support.overseeing import Overseer


class Teacher:
    """Wraps what a Surfer does in runs, and replays the routines in a browser session of their own."""

    def __init__(self, surfer, pool, folder):
        self.surfer, self.pool, self.folder = surfer, pool, folder
        self.events = surfer.journal.events
        self.sessions = []

    def begin(self, task="Do it", continued=False):
        if not continued:
            self.events.append(PersonSaid(text=task))
        self.run, self._start = new_id(), len(self.events)
        self.events.append(RunStarted(team="web", continued=continued))

    def end(self, answer="Done.", status="done"):
        self.events.append(RunEnded(status=status, answer=answer))
        for event in self.events[self._start :]:
            event.run = self.run

    def routine(self, answer="Done."):
        """As it comes back from its file."""
        self.end(answer)
        library = Library(self.folder / "routines")
        self.file = library.save(record(self.events, self.run, "Chore"), replace=True)
        return library.load("chore")

    async def type(self, label, text):
        await self.surfer.do("type", ref=await self.ref(label), text=text)

    async def click(self, label):
        return await self.surfer.attempt("click", ref=await self.ref(label))

    async def choose(self, label, option):
        await self.surfer.do("select", ref=await self.ref(label), option=option)

    async def ref(self, label):
        found = "" if f'"{label}"' in self.surfer.view else (await self.surfer.perform("find", text=label)).result
        return self.surfer.ref(
            label, "\n".join(line for line in (found or self.surfer.view).splitlines() if line[:5] != "text ")
        )

    def replayer(self, *logins, patience=0.3, **options):
        self.person = Overseer()
        self.person.oversight.keychain.saved += logins
        workspace = Workspace(self.folder / "replayed")
        self.sessions.append(self.pool.session(workspace, self.person.oversight))
        replayer = Replayer(self.sessions[-1], workspace, self.person, Settings(), **options)
        replayer.driver.patience = patience
        return replayer


@pytest.fixture
async def teacher(surfer, pool, tmp_path):
    teacher = Teacher(surfer, pool, tmp_path)
    teacher.begin()
    yield teacher
    for session in teacher.sessions:
        await session.close()


@pytest.fixture(scope="module")
def django(tmp_path_factory):
    with DjangoSite(tmp_path_factory.mktemp("django")) as site:
        site.login = Login(site.url, USER, PASSWORD)
        yield site
