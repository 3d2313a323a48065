import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
import pytest


def test_no_modules_import_each_other():
    """Imports inside a function, and those for types alone, count too."""
    graph = grimp.build_graph("footwork", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


@pytest.mark.parametrize(
    ("module", "slow"),
    [
        ("cli.main", {"sqlalchemy"}),
        ("cli.run", {"pydantic_ai", "autogen_core", "alembic", "apprise", "mcp", "jsonschema"}),
    ],
)
def test_a_command_starts_without_what_it_may_not_need(module, slow):
    check = f"import sys, footwork.{module}; print(*{slow!r} & sys.modules.keys())"
    assert (
        subprocess.run([sys.executable, "-c", check], check=True, capture_output=True, text=True).stdout.split() == []
    )
