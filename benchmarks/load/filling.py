"""Filling a data folder with past chats."""

import io
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PIL import Image, ImageDraw
from sqlalchemy import insert

from footwork.core.events import ActionDone, Event, ModelCalled, PersonSaid, RunEnded, RunStarted, TurnStarted, new_id
from footwork.store import tables
from footwork.store.chats import Store, words_in
from footwork.store.database import open_database

_STEPS_IN_A_SHORT_CHAT = 10


def add_short_chats(home: Path, many: int) -> None:
    """In one transaction, because event by event it would take minutes. Only the oldest mentions a walrus."""
    work = [{"data": each.model_dump_json(), "words": None} for each in _steps([None] * _STEPS_IN_A_SHORT_CHAT)]
    engine, yesterday = open_database(home), datetime.now(UTC) - timedelta(days=1)
    with engine.begin() as connection:
        for number in range(1, many + 1):
            chat_id, title = new_id(), f"Chore {number}"
            row = {"title": title, "title_words": title.casefold(), "updated_at": yesterday - timedelta(hours=number)}
            connection.execute(insert(tables.chats), {"id": chat_id, **row})
            answer = "It is a walrus." if number == many else "It is the usual thing. " * 10
            *opening, ending = (
                {"data": each.model_dump_json(), "words": words_in(each)} for each in _around(title, answer)
            )
            connection.execute(insert(tables.events), [{"chat_id": chat_id, **r} for r in (*opening, *work, ending)])
    engine.dispose()


def add_long_chat(home: Path, title: str, steps: int) -> None:
    """Each step has a screenshot of its own."""
    chat_id = new_id()
    with closing(Store(home)) as store:
        store.ensure_chat(chat_id, title)
        files = store.files(chat_id)
        pictures = [files.keep_screenshot(_screenshot(number)) for number in range(steps)]
        *opening, ending = _around(title, f"{title} is done.")
        for event in (*opening, *_steps([*pictures]), ending):
            store.append(chat_id, event)


def _around(task: str, answer: str) -> list[Event]:
    run = new_id()
    return [
        PersonSaid(text=task),
        RunStarted(run=run, team="web"),
        TurnStarted(run=run, agent="web_surfer", title="Browsing"),
        RunEnded(run=run, status="done", answer=answer),
    ]


def _steps(pictures: list[str | None]) -> list[Event]:
    events: list[Event] = []
    for number, picture in enumerate(pictures, 1):
        step = ActionDone(tool="click", title=f"Clicked 'Order {number}'", url=f"http://127.0.0.1:9/{number}")
        step.detail, step.screenshot = "A new page opened.", picture
        events += [ModelCalled(model="scripted", input_tokens=3000, cached_tokens=0, output_tokens=30, dollars=0), step]
    return events


def _screenshot(number: int) -> bytes:
    picture, jpeg = Image.new("RGB", (1280, 800), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((40, 40), f"Order {number}, and some words on a page\n" * 8, "black", font_size=40)
    picture.save(jpeg, "JPEG")
    return jpeg.getvalue()
