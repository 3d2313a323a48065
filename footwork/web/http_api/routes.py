"""The API's routes. Their docstrings are the text of the OpenAPI document."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Header, Query, Request
from fastapi.responses import FileResponse, Response

from footwork.app.chat_link import chat_link
from footwork.core.errors import FootworkError
from footwork.service.run_handle import NotWaitingError, RunHandle, find_run
from footwork.web.http_api import shapes
from footwork.web.http_api.access import Asking, Program
from footwork.web.http_api.bodies import Body, received
from footwork.web.http_api.event_stream import event_stream
from footwork.web.http_api.paths import API
from footwork.web.http_api.refusals import RefusedError
from footwork.web.http_api.rights import check_reply
from footwork.web.http_api.starter import Starter

router = APIRouter()
BODIES: dict[str, type[Body]] = {
    "start_run": shapes.Start,
    "answer_question": shapes.Reply,
    "answer_card": shapes.Decision,
}
"""By route. They are read by `received`, which FastAPI does not see."""
_LONGEST_WAIT = 60
_BYTES = "application/octet-stream"
_KEY = "Any text that is new for each run. A retry with the same key and body gives the same run."
_WAIT = "Wait for up to so many seconds, until the run has ended or needs an answer."


def _gives(media_type: str, description: str, **schema: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"description": description, "content": {media_type: {"schema": {"type": "string", **schema}}}}}


_GIVES_FILE = _gives(_BYTES, "The file, as an attachment.", format="binary")
_GIVES_EVENTS = _gives("text/event-stream", "The stream.") | {204: {"description": "The run has no more events."}}


@router.post("/runs", status_code=201)
async def start_run(
    request: Request,
    response: Response,
    program: Asking,
    key: Annotated[str | None, Header(alias="Idempotency-Key", min_length=1, max_length=255, description=_KEY)] = None,
) -> shapes.Run:
    """Starts a chore or a routine in a new chat, and answers at once. To attach files, send the fields as a form."""
    async with received(request, shapes.Start) as start:
        await program.refuse_if_revoked()
        handle, is_repeat = await _starter(request).start(program, start, key)
    response.headers["location"] = _address(program, handle)
    if is_repeat:
        response.headers["idempotent-replayed"] = "true"
        return await _shown(program, handle)
    # With no more turns in a thread, each of which would wait for the run as it sets to work.
    return shapes.Run(
        run=handle.run, status="running", link=chat_link(program.chats.store, handle.chat_id, program.origin)
    )


@router.get("/runs/{run:uuid}")
async def get_run(
    run: UUID, program: Asking, wait: Annotated[float, Query(ge=0, le=_LONGEST_WAIT, description=_WAIT)] = 0
) -> shapes.Run:
    """Where the run stands. Its status is `running` until it ends, also while `card` or `question` awaits an answer."""
    handle = await find_run(program.chats, str(run))
    if wait:
        with suppress(TimeoutError):
            await asyncio.wait_for(handle.until_needed(program.origin), wait)
        await program.refuse_if_revoked()
    return await _shown(program, handle)


@router.get("/runs/{run:uuid}/events", response_class=Response, responses=_GIVES_EVENTS)
async def follow_events(
    run: UUID,
    program: Asking,
    after: Annotated[int, Header(alias="Last-Event-ID", ge=0, description="Go on after the event of this id.")] = 0,
) -> Response:
    """Server-sent events, from `run_started` to `run_ended`. Each one's data is a line of `footwork run --json`."""
    return await event_stream(program, await find_run(program.chats, str(run)), after)


@router.post("/runs/{run:uuid}/questions/{question}")
async def answer_question(run: UUID, question: str, request: Request, program: Asking) -> shapes.Run:
    """Answers the question of this id.

    Without the right to approve, a token can answer only in a run that it started, and neither about a plan nor in a
    routine that changes something.
    """
    handle = await find_run(program.chats, str(run))
    async with received(request, shapes.Reply) as reply:
        await program.refuse_if_revoked()
        state = await handle.state(program.origin)
        if not (state.question and state.question.id == question):
            raise NotWaitingError("That question is not waiting; it may have been answered already.")
        if state.card:
            program.must_have_right("answer while a card waits, since that declines it", state.link)
        started = (await program.chats.open(handle.chat_id)).unfinished_run
        is_own = _starter(request).has_started(program.token, handle.run)
        await check_reply(program, state.question, started.job if started else None, state.link, is_own=is_own)
        await handle.reply(question, reply.fields.text, shapes.attachments(reply.uploads))
    return await _shown(program, handle)


@router.post("/runs/{run:uuid}/cards/{card}")
async def answer_card(run: UUID, card: str, request: Request, program: Asking) -> shapes.Run:
    """Approves or declines the card of this id. The token needs the right to approve."""
    handle = await find_run(program.chats, str(run))
    program.must_have_right("answer a card", (await handle.state(program.origin)).link)
    async with received(request, shapes.Decision) as decision:
        await program.refuse_if_revoked()
        await handle.decide(card, approve=decision.fields.approve, program=program.token.name)
    return await _shown(program, handle)


@router.post("/runs/{run:uuid}/stop")
async def stop_run(run: UUID, program: Asking) -> shapes.Run:
    """Stops the run, and answers when it has ended. One that has ended already stays as it is."""
    await (handle := await find_run(program.chats, str(run))).stop()
    return await _shown(program, handle)


@router.get("/runs/{run:uuid}/files/{name:path}", response_class=Response, responses=_GIVES_FILE)
async def download_file(run: UUID, name: str, program: Asking) -> Response:
    """One of the files that the run's `downloads` lists."""
    handle = await find_run(program.chats, str(run))
    return await _attachment(handle.file(name))


@router.get("/runs/{run:uuid}/screenshots/{name}", response_class=Response, responses=_GIVES_FILE)
async def download_screenshot(run: UUID, name: str, program: Asking) -> Response:
    """A JPEG, by the name that a card or an event gives as `screenshot`, or a source as `picture`."""
    handle = await find_run(program.chats, str(run))
    return await _attachment(
        asyncio.to_thread(lambda: program.chats.store.files(handle.chat_id).screenshots.path(name))
    )


@router.get("/routines")
def list_routines(program: Asking) -> shapes.Routines:
    """The user's saved routines, with their inputs."""
    library, found = program.chats.library, []
    for name in library.names():
        try:
            routine = library.load(name)
        except FootworkError as error:
            found.append(shapes.Routine(name=name, mistake=str(error)))
            continue
        inputs = [shapes.RoutineInput.model_validate(each, from_attributes=True) for each in routine.inputs]
        outputs = [each.name for each in routine.outputs]
        found.append(shapes.Routine(name=name, inputs=inputs, outputs=outputs, writes=routine.writes))
    return shapes.Routines(routines=found)


@router.get("/teams")
def list_teams(program: Asking) -> shapes.Teams:
    """The teams that the user can give a chore to."""
    teams, mistakes = program.chats.teams.load_all()
    working = [shapes.Team(name=each.name, title=each.spec.title, description=each.spec.description) for each in teams]
    return shapes.Teams(teams=[*working, *(shapes.Team(name=name, mistake=why) for name, why in mistakes.items())])


def _starter(request: Request) -> Starter:
    starter: Starter = request.app.state.starter
    return starter


def _address(program: Program, handle: RunHandle) -> str:
    return f"{program.origin}{API}/runs/{handle.run}"


async def _shown(program: Program, handle: RunHandle) -> shapes.Run:
    return shapes.with_downloads(await handle.state(program.origin), handle.chat_id, _address(program, handle))


async def _attachment(finding: Awaitable[Path]) -> Response:
    try:
        path = await finding
    except FootworkError:
        raise RefusedError(404, "This run has no such file.") from None
    # Never shown in place: a downloaded page would run as if it were Footwork's own.
    return FileResponse(path, media_type=_BYTES, filename=path.name)
