"""Loading the Python files in a team's folder."""

import hashlib
import sys
import traceback
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import read_text


def load_object(folder: Path, reference: str) -> object:
    """What a reference like my_agents.py:Greeter names. This runs the file, so call it off the event loop."""
    file, _, name = reference.partition(":")
    path = folder / file
    if path.parent != folder or path.suffix != ".py":
        raise FootworkError(f"{reference!r} should name a Python file in {folder}, like my_agents.py:Greeter.")
    module = _load(path)
    if not hasattr(module, name):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
        raise FootworkError(f"{path} has nothing named {name!r}; it has {', '.join(own) or 'no function or class'}.")
    return getattr(module, name)


def describe_failure(error: BaseException, folder: Path) -> str:
    """An error and where it arose, such as: KeyError: 'total' (tools.py, line 12)"""
    said = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SystemExit):
        said = f"it called sys.exit({'' if error.code is None else repr(error.code)})"
    frames = [each for each in traceback.extract_tb(error.__traceback__) if Path(each.filename).parent == folder]
    return f"{said} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else said


def _load(path: Path) -> ModuleType:
    source = read_text(path)
    package = _package_for(path.parent)
    name = f"{package}.{path.stem}"
    # Another chat may be half way through loading it, and then this one loads its own.
    if getattr(sys.modules.get(name), "__loaded__", False):
        return sys.modules[name]
    module = module_from_spec(ModuleSpec(name, None))
    module.__file__ = str(path)
    sys.modules[name] = module
    try:
        # Not imported, since Python's cached bytecode can miss an edit made within the same second.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        sys.modules.pop(name, None)
        cause = describe_failure(error, path.parent)
        raise FootworkError(f"{path} could not be loaded: {cause}{_advice(error, path.parent)}.") from error
    vars(module)["__loaded__"] = True
    return module


class _Uncached(SourceFileLoader):
    """For the files that a team's files import in turn."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def _package_for(folder: Path) -> str:
    """Named after the folder and its code, so that no two teams share a module and an edit gives a fresh one."""
    files = [(str(path), path.read_bytes()) for path in sorted(folder.glob("*.py")) if path.is_file()]
    name = f"footwork_team_{hashlib.sha256(repr(files).encode()).hexdigest()[:16]}"
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (_Uncached, [".py"]))
    sys.modules.setdefault(name, module_from_spec(spec))
    return name


def _advice(error: BaseException, folder: Path) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return ""
    if (folder / f"{error.name}.py").exists():
        return f"; write `from . import {error.name}` for a file in the team's folder"
    return f"; install it with `{sys.executable} -m pip install` and the name of its package"
