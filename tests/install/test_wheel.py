from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def files_in_wheel(kind: str, folder: Path) -> set[str]:
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=[kind])
    with ZipFile(wheel) as archive:
        return set(archive.namelist())


def files_under(folder: str) -> set[str]:
    files = (path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.as_posix() for path in files if "__pycache__" not in path.parts and not path.name.startswith(".")}


def test_the_wheel_carries_all_that_the_chat_reads(tmp_path: Path) -> None:
    chainlit = {"app.py", "chainlit.md", ".chainlit/config.toml", ".chainlit/translations/en-US.json"}
    bundled = {f"footwork/bundled/{name}" for name in chainlit | files_under("public") | files_under("agents")}
    assert files_in_wheel("standard", tmp_path) >= bundled | files_under("footwork")


def test_an_editable_install_holds_no_copy_that_could_go_stale(tmp_path: Path) -> None:
    assert [name for name in files_in_wheel("editable", tmp_path) if name.startswith("footwork/")] == []
