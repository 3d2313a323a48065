import ast
import os
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import pytest

import footwork.web
from footwork.web.chainlit_patches import patched_script

# What Chainlit documents for a data layer, and what is imported only as a type.
PUBLIC = {"chainlit.data.base", "chainlit.types", "chainlit.user"}
PUBLIC_TYPES = {"StepDict", "ElementDict", "OAuthProvider"}
WITHOUT_NAMES = "del chainlit.element.Element.send, chainlit.server.get_html_template"
WITHOUT_PARTS = (
    "del chainlit.emitter.ChainlitEmitter.task_start, chainlit.server.sio.handlers['/']['clear_session']; "
    "chainlit.server.router.routes.pop()"
)


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        (WITHOUT_NAMES, "chainlit.element.Element.send, chainlit.server.get_html_template"),
        (WITHOUT_PARTS, "the emitter's task_start, the socket event clear_session, the route GET /{full_path:path}"),
    ],
    ids=["names", "parts"],
)
def test_the_chat_does_not_start_on_a_chainlit_that_lacks_what_it_uses(change, missing, tmp_path):
    program = (
        "from footwork.web.chainlit_patches import import_chainlit; import_chainlit(); import chainlit.emitter; "
        f"{change}; from footwork.web.chainlit_hooks import wire; wire()"
    )
    env = os.environ | {"CHAINLIT_APP_ROOT": str(tmp_path), "FOOTWORK_HOME": str(tmp_path / "home")}
    ended = subprocess.run([sys.executable, "-c", program], env=env, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 1
    assert f"The installed Chainlit lacks {missing}, which Footwork needs" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_the_patch_to_chainlits_page_finds_its_one_place():
    scripts = [each.read_binary() for each in files("chainlit") if each.match("frontend/dist/assets/*.js")]
    assert sum(patched_script(each).count(b"(V,1e3,{leading:true") for each in scripts) == 1


def test_no_other_module_imports_chainlits_internals():
    internal = [
        (path.name, node.module, name.name)
        for path in Path(footwork.web.__file__).parent.rglob("*.py")
        if path.name != "chainlit_patches.py"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("chainlit") and node.module not in PUBLIC
        for name in node.names
        if name.name not in PUBLIC_TYPES
    ]
    assert internal == []
