"""The tools and MCP servers that a team declares, found without running any of its code."""

import ast
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import HttpUrl, ValidationError, field_validator, model_validator

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import Declared, read_text

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)
_NAME = re.compile(r"[\w.-]+", re.ASCII)
# What every provider takes as a tool's name.
_TOOL_NAME = re.compile(r"\w{1,64}", re.ASCII)
# In Python 3.11, two threads that parse at once can both fail with a SystemError.
_ONE_PARSER = threading.Lock()

_Definition = ast.FunctionDef | ast.AsyncFunctionDef


class ServerSpec(Declared):
    description: str = ""
    command: list[str] = []
    """Started on this machine, and spoken to over stdio."""
    env: dict[str, str] = {}
    url: str | None = None
    headers: dict[str, str] = {}
    read_only: bool | list[str] = False
    """Which of its tools need no approval: all, none, or these."""

    def is_read_only(self, tool: str) -> bool:
        return self.read_only if isinstance(self.read_only, bool) else tool in self.read_only

    @field_validator("command", mode="before")
    @classmethod
    def _a_list(cls, command: object) -> object:
        if isinstance(command, str):
            raise ValueError("it should be a list of the program and its arguments, like [uvx, mcp-server-time]")
        return command

    @field_validator("read_only", mode="before")
    @classmethod
    def _all_or_some(cls, which: object) -> object:
        if not (isinstance(which, bool) or (isinstance(which, list) and all(isinstance(each, str) for each in which))):
            raise ValueError("it should be true, false, or a list of the server's tools")
        return which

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
    """One team's folder and its mcp_servers."""

    folder: Path
    servers: Mapping[str, ServerSpec]

    @property
    def file(self) -> Path:
        return self.folder / "tools.py"


@dataclass(frozen=True)
class ListedTool:
    name: str
    description: str
    read_only: bool
    is_server: bool


def list_tools(source: ToolSource) -> list[ListedTool]:
    """The functions at the top level of tools.py whose names do not start with _, and then the servers."""
    tree = _parse(source.file) if source.file.exists() else ast.Module([], [])
    listed: dict[str, ListedTool] = {}
    for node in tree.body:
        if isinstance(node, _Definition) and not node.name.startswith("_"):
            if node.name in listed or node.name in source.servers:
                other = "another function" if node.name in listed else "a server in team.yaml"
                raise _mistake(source.file, node, f"has the same name as {other}; rename one of them")
            if problem := _problem_with(node):
                raise _mistake(source.file, node, f"{problem}, or start its name with _ if it is not a tool")
            description = " ".join((ast.get_docstring(node) or "").split())
            listed[node.name] = ListedTool(node.name, description, _is_read_only(node, tree), is_server=False)
    servers = [
        ListedTool(
            name, spec.description or f"The tools of the MCP server {name}.", spec.read_only is True, is_server=True
        )
        for name, spec in source.servers.items()
    ]
    return [*listed.values(), *servers]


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


def _is_read_only(node: _Definition, tree: ast.Module) -> bool:
    imported = [alias for each in tree.body if isinstance(each, ast.ImportFrom) for alias in each.names]
    names = {"read_only", *(alias.asname for alias in imported if alias.name == "read_only")}
    return any(ast.unparse(each).rpartition(".")[2] in names for each in node.decorator_list)
