"""Rows for lists to show, and what collect made of them."""

import csv

from tests.support.surfing import Surfer


def parts(count: int, width: int = 3) -> tuple[list[str], list[list[str]]]:
    """Headings and rows. The codes have leading zeros, and the 8th to 10th rows are the same."""
    columns = ["Code", *(f"Fact {each}" for each in range(1, width - 1)), "Action"]
    numbers = (7 if 7 <= row <= 9 else row for row in range(count))
    return columns, [[f"{row:05}", *(f"Part {row}.{each}" for each in range(1, width - 1)), "Open"] for row in numbers]


def saved(surfer: Surfer, name: str) -> list[list[str]]:
    with surfer.workspace.path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


async def collected(surfer: Surfer, **arguments: str) -> tuple[list[list[str]], str]:
    """The file's rows, and what the model was told."""
    name = f"rows{len(surfer.workspace.names())}.csv"
    outcome = await surfer.attempt("collect", file=name, **arguments)
    assert name in surfer.workspace.names(), outcome.result
    assert outcome.ok != ("Stopped short" in outcome.result), outcome.result
    return saved(surfer, name), outcome.result
