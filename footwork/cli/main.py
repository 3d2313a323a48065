"""The `footwork` command. Each command imports what it needs, so that none pays for another's slow imports."""

import gc
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from footwork.cli import admin, backup_restore, memory_rules, notify, routine, schedule, token, user
from footwork.cli.mcp import mcp
from footwork.cli.options import AsJson, Headed, Schema, Yes, show_window
from footwork.cli.share import share
from footwork.cli.worker_browser_server import browser_server, worker
from footwork.core.errors import FootworkError
from footwork.core.open_files import raise_open_file_limit
from footwork.core.settings import Settings, load_settings

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(admin.app, name="admin")
app.add_typer(memory_rules.memory_app, name="memory")
app.add_typer(notify.app, name="notify")
app.add_typer(routine.app, name="routine")
app.add_typer(memory_rules.rules_app, name="rules")
app.add_typer(schedule.app, name="schedule")
app.add_typer(token.app, name="token")
app.add_typer(user.app, name="user")


@app.callback(invoke_without_command=True)
def chat(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 picks a free one.")] = 8642,
    host: Annotated[str | None, typer.Option(help="The address to listen on; all but loopback need accounts.")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Print the link without opening it.")] = False,
    headed: Headed = False,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Ask in a chat, and watch a team of agents do the chore in a real browser. With no command, starts the chat."""
    if show_version:
        typer.echo(version("footwork"))
        raise typer.Exit
    backup_restore.refuse_wrong_folder(context.invoked_subcommand)
    show_window(headed)
    if context.invoked_subcommand is None:
        from footwork.web.launcher import launch

        launch(load_settings(Settings), port, host=host, open_browser=not no_open)


@app.command()
def run(
    task: Annotated[str, typer.Argument(help="The chore, in plain words.")],
    team: Annotated[str, typer.Option(help="The team that does it.")] = "web",
    file: Annotated[list[Path] | None, typer.Option(help="A file to attach; may be given again.")] = None,
    schema: Schema = None,
    yes: Yes = False,
    send_secrets: Annotated[
        bool, typer.Option("--send-secrets", help="Store and send a password or card number in the task as it is.")
    ] = False,
    headed: Headed = False,
    as_json: AsJson = False,
) -> None:
    """Do one chore with no chat. Exits 0 only when it is done."""
    from footwork.cli.run import run_once
    from footwork.runs.inbox import Attachment
    from footwork.service.orders import TaskOrder

    show_window(headed)
    order = TaskOrder(task, team, [Attachment(path.name, path) for path in file or []], send_secrets)
    raise typer.Exit(run_once(order, schema, as_json=as_json, yes=yes))


app.command()(mcp)
app.command()(share)
app.command()(worker)
app.command()(browser_server)
app.command()(backup_restore.backup)
app.command()(backup_restore.restore)
app.command()(backup_restore.move_to_postgres)
app.command()(backup_restore.expire_screenshots)


@app.command()
def doctor() -> None:
    """Say what is missing, and how to mend it."""
    from footwork.cli.doctor import doctor

    raise typer.Exit(doctor())


def main() -> None:
    raise_open_file_limit()
    # Each event of the browser leaves objects behind, and at the usual 700 collecting them takes a tenth of the time.
    gc.set_threshold(20_000)
    # httpx would load its own command, with two large libraries for colours. None makes that seem absent.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    try:
        app()
    except FootworkError as error:
        sys.exit(str(error))
