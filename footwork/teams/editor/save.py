"""Checking, writing and deleting the person's own teams.

What can run on this machine must already be in the team's folder. A change is one rename, so a crash leaves it whole.
"""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

import yaml
from filelock import FileLock
from pathvalidate import is_valid_filename
from pydantic import ValidationError

from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder, write_private
from footwork.core.settings import Settings
from footwork.core.wording import capitalized
from footwork.core.yaml_files import read_text
from footwork.teams.catalog import Catalog, TeamFolder
from footwork.teams.editor.form import (
    PLAIN_MODEL,
    FieldPath,
    Fields,
    agents_in,
    draft_of,
    fields_of,
    groups_in,
    offered_tools,
    prompts_in,
    resolve_model,
)
from footwork.teams.spec import FOLDER_ONLY, ORDERS, TeamSpec, has_own_code

LONGEST_TITLE = 60
_NO_CODE = "Code that runs on this computer cannot be added from the chat; put it in the team's folder."


@dataclass(frozen=True)
class Mistake:
    place: FieldPath
    text: str


class FormError(FootworkError):
    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(mistakes[0].text)
        self.mistakes = mistakes

    def details(self) -> dict[str, object]:
        return {"mistakes": [asdict(each) for each in self.mistakes]}


def well_formed(draft: Fields) -> Fields:
    """The draft as a valid team, or a FormError."""
    if any(field in draft for field in FOLDER_ONLY):
        raise FormError(Mistake((), _NO_CODE))
    try:
        return fields_of(TeamSpec.model_validate(draft))
    except ValidationError as error:
        said = [(each["loc"], each["msg"].removeprefix("Value error, ")) for each in error.errors()]
        raise FormError(*(Mistake(place, f"{capitalized(text)}.") for place, text in said)) from error


def has_plain_icon(starter: Fields) -> bool:
    """It becomes part of an address."""
    return "icon" not in starter or bool(re.fullmatch(r"[\w-]+", starter["icon"]))


def mistakes_in(
    draft: Fields, source: TeamFolder | None, tools: Collection[str], settings: Settings, *, is_admin: bool
) -> Iterator[Mistake]:
    trusted = fields_of(source.spec) if source else {"agents": []}
    agents = [agent for _, agent in agents_in(trusted)]
    orders = {None, *ORDERS, *(group.get("order") for _, group in groups_in(trusted))}
    classes = {None, *(agent.get("class") for agent in agents)}
    declared_read_only = [(agent.get("class"), agent.get("read_only")) for agent in agents]
    models = {None, *(agent.get("model") for agent in agents)}

    if not 0 < len(draft["title"]) <= LONGEST_TITLE:
        yield Mistake(("title",), f"Give the team a name of up to {LONGEST_TITLE} letters.")
    for place, group in groups_in(draft):
        if group.get("order") not in orders:
            yield Mistake((*place, "order"), _NO_CODE)
    for place, agent in agents_in(draft):
        if agent.get("class") not in classes:
            yield Mistake((*place, "class"), _NO_CODE)
        elif (unasked := agent.get("read_only")) and (agent.get("class"), unasked) not in declared_read_only:
            yield Mistake((*place, "class"), "Which tools need no approval can be set only in the team's folder.")
        if "prompt" in agent and not agent["prompt"].strip():
            yield Mistake((*place, "prompt"), "Write what this agent should do.")
        for tool in set(agent.get("tools", ())) - set(tools):
            yield Mistake((*place, "tools"), f"The tool {tool} is not on this computer; untick it.")
        if agent.get("model") and not is_admin:
            yield Mistake((*place, "model"), "Only an admin can give an agent a model of its own; leave this empty.")
        elif agent.get("model") not in models:
            try:
                resolve_model(agent["model"], settings)
            except FootworkError as error:
                yield Mistake((*place, "model"), f"{error} Leave this empty to use your usual model.")
    for number, starter in enumerate(draft.get("starters", ())):
        if not has_plain_icon(starter):
            yield Mistake(("starters", number), "This example has a picture that Footwork lacks; remove the example.")


class ChangedMeanwhileError(FootworkError):
    def __init__(self) -> None:
        super().__init__(
            "This team was changed or deleted elsewhere after you opened it, so nothing was overwritten; "
            "save yours as a new team."
        )

    def details(self) -> dict[str, object]:
        return {"clash": True}


def version_of(team: TeamFolder) -> str:
    return hashlib.sha256(repr((read_text(team.path / "team.yaml"), team.prompts)).encode()).hexdigest()


class OwnTeams:
    """Creates, updates, deletes and shares one person's teams."""

    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        self._catalog = catalog
        self._settings = settings

    def owns(self, folder: Path) -> bool:
        return folder.parent == self._catalog.own

    def only_lends(self, team: TeamFolder) -> bool:
        """Whether a copy of it gets none of its files, and uses its tools where they are."""
        return bool(team.shared_by) or not (self.owns(team.path) or self._catalog.is_admin)

    def draft_from(self, team: TeamFolder) -> Fields:
        draft = draft_of(team)
        if not self.only_lends(team):
            return draft
        if has_own_code(team.spec):
            raise FootworkError("Part of this team is code, so it can be used but not copied.")
        for _, agent in agents_in(draft):
            if "tools" in agent:
                agent["tools"] = [tool if "/" in tool else f"{team.name}/{tool}" for tool in agent["tools"]]
            if not (self._catalog.is_admin and PLAIN_MODEL.fullmatch(agent.get("model", ""))):
                agent.pop("model", None)
        return draft

    def create(self, draft: Fields, copy_of: str | None = None) -> TeamFolder:
        with self._writing() as root:
            if (source := self._find(copy_of)) and self.only_lends(source):
                source = None
            draft = self._checked(draft, source, replaces=None)
            # A new team must not take the place of a built-in one, or inherit a deleted one's chats.
            taken = {path.name.lower() for path in (*self._catalog.folders().values(), *root.glob(".deleted/*"))}
            name = _free(_folder_name(draft["title"]), lambda each: each in taken or (root / each).exists())
            with tempfile.TemporaryDirectory(prefix=".", dir=root) as scratch:
                folder = Path(scratch, name)
                if source:
                    shutil.copytree(source.path, folder, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
                _write(folder, draft, source, tidy=True)
                folder.rename(root / name)
            return TeamFolder(root / name)

    def update(self, name: str, version: str, draft: Fields) -> TeamFolder:
        with self._writing():
            team = self._find(name)
            if not team or not self.owns(team.path) or version_of(team) != version:
                raise ChangedMeanwhileError
            draft = self._checked(draft, team, replaces=name)
            text = read_text(team.path / "team.yaml")
            # Its comments and layout are someone's work.
            if by_hand := text != as_yaml(yaml.safe_load(text)):
                write_private(_free_file(team.path, "before-the-editor", ".yaml"), text)
            _write(team.path, draft, team, tidy=not by_hand)
            return TeamFolder(team.path)

    def delete(self, name: str) -> None:
        """The folder is put aside, as it may hold code and data that the editor never showed."""
        with self._writing() as root:
            folder = self._catalog.folders().get(name)
            if not folder or not self.owns(folder):
                raise FootworkError("That is not one of your own teams, so it cannot be deleted.")
            for other in self._catalog.load_all()[0]:
                borrowed = [tool for agent in other.spec.everyone() for tool in agent.tools]
                if other.name != name and any(tool.startswith(f"{name}/") for tool in borrowed):
                    raise FootworkError(
                        f"The team “{other.spec.title}” uses this team's tools; untick them there first."
                    )
            self.stop_sharing(name)
            folder.rename(_free_file(make_private_folder(root / ".deleted"), folder.name, ""))

    def is_shared(self, name: str) -> bool:
        return any(path.name == name for path in self._catalog.published.glob("[!.]*"))

    def share(self, name: str, files: Mapping[str, str]) -> None:
        with self._writing() as root, tempfile.TemporaryDirectory(prefix=".", dir=root) as scratch:
            for file, text in files.items():
                write_private(Path(scratch, name, file), text)
            self.stop_sharing(name)
            Path(scratch, name).rename(make_private_folder(self._catalog.published) / name)

    def stop_sharing(self, name: str) -> None:
        if self.is_shared(name):
            with tempfile.TemporaryDirectory(prefix=".", dir=self._catalog.own) as scratch:
                (self._catalog.published / name).rename(Path(scratch, name))

    def _find(self, name: str | None) -> TeamFolder | None:
        with suppress(FootworkError):
            return self._catalog.load(name) if name else None
        return None

    def _checked(self, draft: Fields, source: TeamFolder | None, replaces: str | None) -> Fields:
        draft = well_formed(draft)
        title = draft["title"] = " ".join(draft["title"].split())
        tools = offered_tools(self._catalog, source)
        mistakes = list(mistakes_in(draft, source, tools, self._settings, is_admin=self._catalog.is_admin))
        titles = {team.name: team.spec.title.casefold() for team in self._catalog.load_all()[0] if not team.shared_by}
        if titles.get(replaces or "") != title.casefold() and title.casefold() in titles.values():
            mistakes.insert(0, Mistake(("title",), f"There is already a team called “{title}”; choose another name."))
        if mistakes:
            raise FormError(*mistakes)
        return draft

    @contextmanager
    def _writing(self) -> Iterator[Path]:
        root = make_private_folder(self._catalog.own)
        try:
            with FileLock(root / ".lock"):
                yield root
        except OSError as error:
            cause = error.strerror or "a file could not be copied"
            raise FootworkError(f"The change could not be made ({cause}); check that {root} can be written.") from error


def _write(folder: Path, draft: Fields, source: TeamFolder | None, *, tidy: bool) -> None:
    """A changed prompt gets a new file, so that nothing counts until team.yaml is replaced."""
    earlier = source.prompts if source else {}
    files = {text: name for name, text in earlier.items() if (folder / name).is_file()}
    for holder, field in prompts_in(draft):
        if (text := holder[field]) not in files:
            path = _free_file(folder, f"prompt-{holder.get('name', 'order').lower()}", ".md")
            write_private(path, text)
            files[text] = path.name
        holder[field] = files[text]
    if source:
        draft |= source.spec.model_dump(exclude_defaults=True, include=set(FOLDER_ONLY))
    heading = {field: draft[field] for field in ("title", "description", "order") if field in draft}
    write_private(folder / "team.yaml", as_yaml(heading | draft))
    if tidy:
        for name in earlier.keys() - {holder[field] for holder, field in prompts_in(draft)}:
            # Another may be a link's target, or serve the folder's code too.
            if re.fullmatch(r"[\w-]+\.md", name):
                with suppress(OSError):
                    (folder / name).unlink()


def as_yaml(fields: Fields) -> str:
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120)


def _folder_name(title: str) -> str:
    name = "-".join(re.findall("[a-z0-9]+", title.lower()))
    return name if name and is_valid_filename(name) else "team"


def _free(name: str, is_taken: Callable[[str], bool]) -> str:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if not is_taken(each))


def _free_file(folder: Path, stem: str, suffix: str) -> Path:
    return folder / (_free(stem, lambda each: (folder / (each + suffix)).exists()) + suffix)
