"""`footwork export`: a run as one file."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from footwork.cli.current_user import own_store
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings, load_settings


def export(
    run: Annotated[str, typer.Argument(help="The run's id, as `footwork run --json` prints it.")],
    markdown: Annotated[bool, typer.Option("--markdown", help="Write Markdown, with no pictures.")] = False,
    output: Annotated[Path | None, typer.Option(help="The file to write, or a folder to put it in.")] = None,
) -> None:
    """Save a run as one HTML file to pass on, and print its path."""
    from footwork.export.export_run import export_run
    from footwork.store.logins import SavedLogins
    from footwork.store.workspace import Workspace

    home, path = load_settings(Settings).home, (output or Path()).expanduser()
    markdown |= path.suffix.lower() == ".md"
    with own_store() as store:
        exported = asyncio.run(export_run(store, SavedLogins(store.own_folder), home, run.strip(), markdown=markdown))
    try:
        if path.is_dir():
            path = Workspace(path).reserve(exported.name)
        path.write_text(exported.text, encoding="utf-8")
    except OSError as error:
        raise FootworkError(f"{path} could not be written ({error.strerror}); choose another with --output.") from error
    typer.echo(path.resolve())
