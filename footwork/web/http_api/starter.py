"""Starting programs' runs: once for each idempotency key, and only so many for each user."""

import asyncio
from collections import Counter
from contextlib import suppress
from weakref import WeakValueDictionary

from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.output_schema import OutputSchema
from footwork.runs.chat import Chat
from footwork.runs.run import Caller, Run
from footwork.service import orders
from footwork.service.run_handle import RunHandle, begin
from footwork.store.api_starts import Claim
from footwork.store.api_tokens import ApiToken
from footwork.web.http_api.access import SECONDS_BETWEEN_CHECKS, Program
from footwork.web.http_api.bodies import Received
from footwork.web.http_api.refusals import RefusedError
from footwork.web.http_api.rights import check_choices
from footwork.web.http_api.shapes import Start, fingerprint, order_in

MOST_UNFINISHED = 50
_SECONDS_BETWEEN_LOOKS = 0.1
_MOST_LOOKS = 100


class Starter:
    def __init__(self) -> None:
        self._unfinished = Counter[str]()
        """By user, with those that are being started."""
        self._started_by: dict[str, str] = {}
        """The key of each unfinished run's token."""
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._watching: set[asyncio.Task[None]] = set()

    def has_started(self, token: ApiToken, run: str) -> bool:
        return self._started_by.get(run) == token.key

    async def start(self, program: Program, start: Received[Start], key: str | None) -> tuple[RunHandle, bool]:
        """The run, and whether an earlier request has started it."""
        if start.fields.yes:
            program.must_have_right("give `yes`")
        if key is None:
            return await self._start(program, start, new_id()), False
        starts, wanted = program.chats.store.api_starts(), Claim(fingerprint(start, key), new_id())
        async with self._turns.setdefault((program.token.owner, key), asyncio.Lock()):
            if earlier := await self._earlier(program, key, wanted):
                return earlier, True
            try:
                handle = await self._start(program, start, wanted.chat_id)
            except FootworkError:
                await asyncio.to_thread(starts.release, key, wanted.chat_id)
                raise
            await asyncio.to_thread(starts.note_run, key, handle.run)
            return handle, False

    async def _earlier(self, program: Program, key: str, wanted: Claim) -> RunHandle | None:
        """With none, the key is this request's."""
        store = program.chats.store
        for _ in range(_MOST_LOOKS):
            if (claim := await asyncio.to_thread(store.api_starts().claim, key, wanted)) is wanted:
                return None
            if claim.fingerprint != wanted.fingerprint:
                raise RefusedError(422, "This Idempotency-Key was used for another request; give each run its own.")
            if claim.run and not await asyncio.to_thread(store.chat_of, claim.run):
                raise RefusedError(410, "This Idempotency-Key has started a run already, whose chat has been deleted.")
            if claim.run:
                return RunHandle(program.chats, claim.chat_id, claim.run)
            # Another process is starting it.
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        raise RefusedError(409, "The run of this Idempotency-Key is still being started; try again in a moment.")

    async def _start(self, program: Program, start: Received[Start], chat_id: str) -> RunHandle:
        owner, chats = program.token.owner, program.chats
        if self._unfinished[owner] >= MOST_UNFINISHED:
            raise RefusedError(
                429,
                f"You have {MOST_UNFINISHED} unfinished runs, which is the most; wait for one to end, or stop one.",
                {"retry-after": "5"},
            )
        self._unfinished[owner] += 1
        try:
            checked, caller = await asyncio.to_thread(_checked, program, start)
            chat = await chats.open(chat_id, checked.team)
            handle = await begin(chats, chat, checked, caller)
            if (run := chat.run) and run.journal.run == handle.run:
                self._unfinished[owner] += 1
                self._started_by[handle.run] = program.token.key
                self._watching.add(task := asyncio.create_task(self._see_through(program, chat, run)))
                task.add_done_callback(self._watching.discard)
            return handle
        finally:
            self._unfinished[owner] -= 1

    async def _see_through(self, program: Program, chat: Chat, run: Run) -> None:
        """A run that approves its own changes does not outlast the token that allowed it to."""
        seconds = SECONDS_BETWEEN_CHECKS if run.services.mode.approves_writes else None
        try:
            while not (await asyncio.wait([run.ended], timeout=seconds))[0]:
                # While the database is away, nothing is sent.
                with suppress(FootworkError):
                    if await program.is_revoked() and chat.run is run:
                        chat.ask_run_to_stop()
        finally:
            self._unfinished[program.token.owner] -= 1
            del self._started_by[run.journal.run]


def _checked(program: Program, start: Received[Start]) -> tuple[orders.Start, Caller]:
    """Blocks."""
    given = start.fields
    checked = order_in(start).checked(program.chats)
    check_choices(program, given)
    schema = None if given.output_schema is None else OutputSchema.checked(given.output_schema)
    return checked, Caller(program.token.name, approves_writes=given.yes, schema=schema)
