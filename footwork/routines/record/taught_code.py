"""Making steps of the code that a chore ran, so that it works on each run's own files and inputs."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import PurePath

from footwork.core.events import ActionDone, CodeRan, Event, FileSaved, PersonSaid
from footwork.core.secret_patterns import has_key
from footwork.routines.file_format import NEAR_AND, Output, Step
from footwork.routines.record.general_wording import token
from footwork.routines.record.moves import Move, all_moves, cannot
from footwork.routines.record.taught import Entry, Taught
from footwork.routines.record.taught_dates import add_date_input
from footwork.routines.relative_dates import DATE, readings_of
from footwork.routines.replay.code_step import INPUTS_FILE
from footwork.routines.templates import gap

_INSTALLS = re.compile(r"\bpip3? install\b")
_LISTS_FILES = re.compile(r"\b(r?glob|listdir|iterdir|scandir)\b|\*\.\w")
_FIGURE = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?![\w.])")
_SHORTEST_VALUE = 3
_COPIED_FIGURES = 3
_RUNS_TEXT = {"eval", "exec", "query", "execute", "read_sql", "read_sql_query", "system", "run", "popen"}
_VARIABLE = "routine_inputs"
_LOADS = f"import json\nwith open({INPUTS_FILE!r}, encoding='utf-8') as file:\n    {_VARIABLE} = json.load(file)"


@dataclass
class _Block:
    ran: CodeRan
    moves_before: int
    """In the whole chat."""
    given: list[str]
    """The files that the chore's browser steps had saved by then."""
    made: list[str] = field(default_factory=list)


def _blocks(history: list[Event], runs: list[str]) -> tuple[list[_Block], set[str]]:
    """Also the chat's files that are none of this chore's."""
    blocks: list[_Block] = []
    given: list[str] = []
    foreign: set[str] = set()
    latest = None
    for at, event in enumerate(history):
        if isinstance(event, PersonSaid):
            foreign.update(event.files)
        elif isinstance(event, FileSaved) and event.run not in runs:
            foreign.add(event.name)
        elif isinstance(event, FileSaved):
            (latest.made if latest else given).append(event.name)
        elif isinstance(event, CodeRan) and event.run in runs:
            blocks.append(latest := _Block(event, len(all_moves(history[:at])), list(given)))
        else:
            latest = None
    return blocks, foreign - {name for each in blocks for name in each.made}


def add_code_steps(taught: Taught, history: list[Event], runs: list[str], everything: list[Move]) -> None:
    """Blocks that failed or only looked at the data are left out."""
    blocks, foreign = _blocks(history, runs)
    worked = [each for each in blocks if each.ran.ok]
    kept = [each for each in worked if each.made or _INSTALLS.search(each.ran.code) or each is worked[-1]]
    notes = [
        each.detail for each in history if isinstance(each, ActionDone) and each.run in runs and each.tool == "note"
    ]
    for block in kept:
        earlier = blocks[: blocks.index(block)]
        files = [*block.given, *(name for each in earlier if each in kept for name in each.made)]
        _check_is_fresh(
            block, files, foreign, "\n".join([*notes, *(each.ran.output for each in earlier)]), taught.asked
        )
        source, used = _reading_inputs(block, taught, [*files, *block.made])
        output = taught.free_name("Printed") if block.ran.output.strip() and not _INSTALLS.search(source) else ""
        taught.outputs += [Output(name=output)] if output else []
        step = Step(
            do="code",
            value=output,
            gives_file=bool(block.made),
            code=source,
            language=block.ran.language,
            files=NEAR_AND.join(block.given),
            takes=NEAR_AND.join(f"{name}={gap(name)}" for name in used),
        )
        later = everything[block.moves_before :]
        at = next((at for at, each in enumerate(taught.entries) if at and each.move in later), len(taught.entries))
        taught.entries.insert(at, Entry(step, taught.entries[at - 1].move))


def _check_is_fresh(block: _Block, files: list[str], foreign: set[str], seen: str, asked: str) -> None:
    source = block.ran.code
    if block.ran.in_kernel:
        raise cannot("its code ran with the variables of earlier blocks, and a routine's code must stand alone")
    if has_key(source):
        raise cannot("its code holds a key, which a routine never keeps")
    if old := [name for name in foreign if re.search(token(name), source)]:
        raise cannot(f"its code used '{old[0]}', a file that the chore did not get from a site")
    reads_a_file = any(PurePath(name).stem in source for name in files) or (files and _LISTS_FILES.search(source))
    figures = [set(_FIGURE.findall(DATE.sub(" ", text))) for text in (source, seen.replace(",", ""), asked)]
    copied = {each for each in (figures[0] & figures[1]) - figures[2] if len(each) >= _SHORTEST_VALUE}
    if not (reads_a_file or _INSTALLS.search(source)) or len(copied) >= _COPIED_FIGURES:
        raise cannot("its code worked on values that were copied into it, which would be the same in every run")


def _reading_inputs(block: _Block, taught: Taught, files: list[str]) -> tuple[str, list[str]]:
    """The source with a look-up in place of each taught value, and the names of the inputs that it looks up."""
    source = bare = block.ran.code
    for name in files:
        bare = bare.replace(name, " ")
    for day in DATE.findall(bare):
        if readings_of(day) and day not in taught.asked:
            add_date_input(taught, "Date in the code", day)
    usable = (each for each in taught.inputs if each.kind not in ("tick", "file") and not re.search("[=|]", each.name))
    names = {each.example: each.name for each in usable if len(each.example) >= _SHORTEST_VALUE}
    names = {example: name for example, name in names.items() if re.search(token(example), bare)}
    if not names:
        return source, []
    if block.ran.language != "python":
        raise cannot(f"its shell commands have the value of {next(iter(names.values()))} written into them")
    rewriter = _InputsForValues(names, files)
    tree = rewriter.visit(ast.parse(source))
    return (f"{_LOADS}\n{ast.unparse(tree)}\n", list(rewriter.used)) if rewriter.used else (source, [])


class _InputsForValues(ast.NodeTransformer):
    def __init__(self, names: dict[str, str], files: list[str]) -> None:
        self.used: dict[str, None] = {}
        self._names, self._files = names, files
        self._values = re.compile(f"({'|'.join(map(token, sorted(names, key=len, reverse=True)))})")

    def _pieces(self, node: ast.expr) -> list[ast.expr]:
        text = node.value if isinstance(node, ast.Constant) else None
        if not isinstance(text, str) or any(name in text for name in self._files):
            return [node if isinstance(node, ast.Constant) else self.visit(node)]
        return [
            ast.FormattedValue(self._look_up(part), -1) if at % 2 else ast.Constant(part)
            for at, part in enumerate(self._values.split(text))
            if part or not text
        ]

    def _look_up(self, value: str) -> ast.expr:
        self.used[name := self._names[value]] = None
        return ast.Subscript(ast.Name(_VARIABLE), ast.Constant(name))

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, int | float) and (written := repr(node.value)) in self._names:
            return ast.Call(ast.Name("float" if "." in written else "int"), [self._look_up(written)], [])
        first, *others = pieces = self._pieces(node)
        return ast.JoinedStr(pieces) if others else first.value if isinstance(first, ast.FormattedValue) else first

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return ast.JoinedStr([piece for each in node.values for piece in self._pieces(each)])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if called in _RUNS_TEXT and node.args and (found := self._values.search(ast.unparse(node.args[0]))):
            raise cannot(f"its code has the value of {self._names[found[0]]} inside a query or a command")
        return self.generic_visit(node)
