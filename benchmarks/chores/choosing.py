"""Finding the chores that a command names."""

import typer

from benchmarks.chores.apps import APPS
from benchmarks.chores.chore import App, Chore


def chosen(names: list[str]) -> list[tuple[App, list[Chore]]]:
    """An app's name stands for all of its chores, and no name for all apps."""
    known = [name for app in APPS for name in (app.name, *map(app.name_of, app.chores))]
    if unknown := set(names) - set(known):
        raise typer.BadParameter(f"There is no {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.")
    wanted = set(names or known)
    found = [(app, [each for each in app.chores if {app.name, app.name_of(each)} & wanted]) for app in APPS]
    return [(app, chores) for app, chores in found if chores]
