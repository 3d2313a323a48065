"""The tools and MCP servers that a team declares, found without running any of its code."""

import ast
import re
import threading
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, HttpUrl, ValidationError, field_validator, model_validator

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import Declared, read_text

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)
OWN_CODE = re.compile(r"(?P<file>[\w-]+\.py):(?P<name>\w+)")
COMPONENT_FILE = re.compile(r"(?P<file>[\w-]+(?:\.[\w-]+)*\.json)")
_DOTTED = re.compile(r"(?!.*\.py$)\w+(?:\.\w+)*[.:]\w+(?:\.\w+)*")
# How AutoGen names the classes of its tools and workbenches.
_TOOL_CLASS = re.compile(r"\w*(?:Tool|ToolAdapter|ToolWithState|Workbench)")
_NAME = re.compile(r"[\w.-]+", re.ASCII)
# What every provider takes as a tool's name.
_TOOL_NAME = re.compile(r"\w{1,64}", re.ASCII)
# In Python 3.11, two threads that parse at once can both fail with a SystemError.
_ONE_PARSER = threading.Lock()

_Definition = ast.FunctionDef | ast.AsyncFunctionDef


def _reference(text: str) -> str:
    if not any(form.fullmatch(text) for form in (OWN_CODE, COMPONENT_FILE, _DOTTED)):
        raise ValueError(
            "name a file in the team's folder and something in it, like my_agents.py:Greeter; "
            "or a dotted path, like my_package.agents.Greeter; or a component's file there, like greeter.json"
        )
    return text


Reference = Annotated[str, AfterValidator(_reference)]
"""Names something that runs on this computer when it is loaded."""


class _SeveralTools(Declared):
    description: str = ""
    read_only: bool | list[str] = False
    """Which of its tools need no approval: all, none, or these."""

    def is_read_only(self, tool: str) -> bool:
        return self.read_only if isinstance(self.read_only, bool) else tool in self.read_only

    @field_validator("read_only", mode="before")
    @classmethod
    def _all_or_some(cls, which: object) -> object:
        if not (isinstance(which, bool) or (isinstance(which, list) and all(isinstance(each, str) for each in which))):
            raise ValueError("it should be true, false, or a list of the server's tools")
        return which


class ObjectSpec(_SeveralTools):
    """An AutoGen tool or workbench. A bare reference stands for one that always asks."""

    reference: Reference = Field(alias="from")

    @model_validator(mode="before")
    @classmethod
    def _bare_reference(cls, data: object) -> object:
        return {"from": data} if isinstance(data, str) else data


class ServerSpec(_SeveralTools):
    command: list[str] = []
    """Started on this machine, and spoken to over stdio."""
    env: dict[str, str] = {}
    url: str | None = None
    headers: dict[str, str] = {}

    @field_validator("command", mode="before")
    @classmethod
    def _a_list(cls, command: object) -> object:
        if isinstance(command, str):
            raise ValueError("it should be a list of the program and its arguments, like [uvx, mcp-server-time]")
        return command

    @field_validator("url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        try:
            if url is not None:
                HttpUrl(url)
        except ValidationError:
            raise ValueError("it should be an address that starts with http:// or https://") from None
        if url and VARIABLE.search(url):
            raise ValueError("${...} is filled in only in env and headers")
        return url

    @field_validator("env", "headers")
    @classmethod
    def _fillable(cls, values: dict[str, str]) -> dict[str, str]:
        for name, value in values.items():
            if not _NAME.fullmatch(name):
                raise ValueError(f"{name!r} should have only the letters A to Z, digits, _ and -")
            if "${" in VARIABLE.sub("", value):
                raise ValueError(f"{name} should name an environment variable like this: ${{MY_TOKEN}}")
        return values

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("a server needs either command or url, and not both")
        if (self.env and self.url) or (self.headers and self.command):
            raise ValueError("env goes with command, and headers go with url")
        return self


@dataclass(frozen=True)
class ToolSource:
    """One team's folder, and the tools that its team.yaml declares."""

    folder: Path
    servers: Mapping[str, ServerSpec]
    objects: Mapping[str, ObjectSpec] = field(default_factory=dict)
    used: Collection[str] = ()
    """What its agents name. A variable of tools.py among them is taken for a tool, however it was made."""
    has_python_agents: bool = False

    @property
    def file(self) -> Path:
        return self.folder / "tools.py"


@dataclass(frozen=True)
class ListedTool:
    name: str
    description: str
    read_only: bool
    kind: Literal["function", "object", "server"]


def list_tools(source: ToolSource) -> list[ListedTool]:
    """The functions and AutoGen objects of tools.py whose names do not start with _, and then those of team.yaml."""
    tree = _parse(source.file) if source.file.exists() else ast.Module([], [])
    listed: dict[str, ListedTool] = {}
    objects = dict(_objects_in(tree, source.used))
    wrapped = {each.id for made in objects.values() for each in ast.walk(made) if isinstance(each, ast.Name)}
    for node in tree.body:
        if isinstance(node, _Definition) and not node.name.startswith("_") and node.name not in objects:
            if node.name in listed or node.name in source.servers:
                other = "another function" if node.name in listed else "a server in team.yaml"
                raise _mistake(source.file, node, f"has the same name as {other}; rename one of them")
            if problem := _problem_with(node):
                if node.name in wrapped and node.name not in source.used:
                    continue
                raise _mistake(source.file, node, f"{problem}, or start its name with _ if it is not a tool")
            description = " ".join((ast.get_docstring(node) or "").split())
            is_read_only = any(_is_mark(each, tree) for each in node.decorator_list)
            listed[node.name] = ListedTool(node.name, description, is_read_only, "function")
    others = [_listed_object(name, made, tree) for name, made in objects.items()]
    for name, declared in source.objects.items():
        description = declared.description or f"The AutoGen tools of {declared.reference}."
        others.append(ListedTool(name, description, declared.read_only is True, "object"))
    for name, server in source.servers.items():
        description = server.description or f"The tools of the MCP server {name}."
        others.append(ListedTool(name, description, server.read_only is True, "server"))
    for each in others:
        if listed.setdefault(each.name, each) is not each:
            raise FootworkError(f"The team in {source.folder} has two tools named {each.name}; rename one of them.")
    return list(listed.values())


def _objects_in(tree: ast.Module, used: Collection[str]) -> Iterator[tuple[str, ast.AST]]:
    """The variables that are seen to hold AutoGen's tools or workbenches, with what makes each."""
    known = {alias.asname for alias in _imports(tree) if _TOOL_CLASS.fullmatch(alias.name)} | _marks(tree)
    functions = {node.name for node in tree.body if isinstance(node, _Definition)}

    def is_tool(node: ast.AST | None) -> bool:
        match node:
            case ast.Name(id=name):
                return name in known or bool(_TOOL_CLASS.fullmatch(name))
            case ast.Attribute(value=owner, attr=name):
                return name == "read_only" or bool(_TOOL_CLASS.fullmatch(name)) or is_tool(owner)
            case ast.Call(func=inner) | ast.Subscript(value=inner):
                return is_tool(inner)
        return False

    def makes_tools(node: ast.AST) -> bool:
        if isinstance(node, ast.List | ast.Tuple):
            return any(map(makes_tools, node.elts))
        return isinstance(node, ast.Call) and is_tool(node)

    for node in tree.body:
        match node:
            case ast.ClassDef() if any(map(is_tool, node.bases)):
                known.add(node.name)
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=made)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as made)
            ) if not name.startswith("_"):
                is_seen = makes_tools(made) or is_tool(getattr(node, "annotation", None))
                # A function that is only given a decorator stays a function.
                is_function = name in functions and (not is_seen or _is_mark_on_a_name(made, tree))
                if not is_function and (is_seen or name in used):
                    yield name, made
            case ast.ImportFrom():
                names = (alias.asname or alias.name for alias in node.names)
                yield from ((name, node) for name in names if name in used and name not in functions)


def _is_mark_on_a_name(made: ast.AST, tree: ast.Module) -> bool:
    return isinstance(made, ast.Call) and _is_mark(made.func, tree) and all(isinstance(a, ast.Name) for a in made.args)


def _listed_object(name: str, made: ast.AST, tree: ast.Module) -> ListedTool:
    """As far as the text tells. Whether it asks is decided by the object itself, once that is loaded."""
    keywords = (each for each in ast.walk(made) if isinstance(each, ast.keyword) and each.arg == "description")
    told = next((str(each.value.value) for each in keywords if isinstance(each.value, ast.Constant)), "")
    is_marked = isinstance(made, ast.Call) and _is_mark(made.func, tree) and len([*made.args, *made.keywords]) == 1
    return ListedTool(name, " ".join(told.split()) or f"The AutoGen tools of {name}.", is_marked, "object")


def _parse(path: Path) -> ast.Module:
    try:
        with _ONE_PARSER:
            return ast.parse(read_text(path), path)
    except SyntaxError as error:
        raise FootworkError(f"{path}, line {error.lineno or 1}, is not valid Python: {error.msg}.") from None
    except ValueError as error:
        raise FootworkError(f"{path} is not valid Python: {error}.") from None


def _mistake(path: Path, node: _Definition, problem: str) -> FootworkError:
    return FootworkError(f"{path}, line {node.lineno}: {node.name} {problem}.")


def _problem_with(node: _Definition) -> str | None:
    arguments = node.args
    if not _TOOL_NAME.fullmatch(node.name):
        return "needs a name of up to 64 of the letters A to Z, digits and _; rename it"
    if open_ended := arguments.vararg or arguments.kwarg:
        return f"takes any number of arguments as {open_ended.arg}; name each one"
    for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs):
        if each.annotation is None:
            return f"has no type for its argument {each.arg}; write one, like {each.arg}: str"
    if not ast.get_docstring(node):
        return "has no docstring; write one that tells the model what the tool does"
    return None


def _imports(tree: ast.Module) -> list[ast.alias]:
    return [alias for each in tree.body if isinstance(each, ast.ImportFrom) for alias in each.names]


def _marks(tree: ast.Module) -> set[str | None]:
    """The names that `read_only` goes by."""
    return {"read_only", *(alias.asname for alias in _imports(tree) if alias.name == "read_only")}


def _is_mark(node: ast.expr, tree: ast.Module) -> bool:
    return ast.unparse(node).rpartition(".")[2] in _marks(tree)
