"""Goes along with one replay, and knows what it has sent."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from footwork.policy.intent import Intent
from footwork.policy.outgoing import Outgoing
from footwork.routines.permit import Form, Permit
from footwork.routines.routine import Routine, Step

BeforeWrite = Callable[[], Awaitable[None]]


class Escort:
    def __init__(
        self, routine: Routine, values: Mapping[str, str], permit: Permit | None, before_write: BeforeWrite | None
    ) -> None:
        self.step = routine.steps[0]
        self.is_signing_in = False
        self.is_repaired = False
        """A model chose this step's control, which the person has not seen."""
        self.requests: list[Outgoing] = []
        """What this step has been allowed to send. A sign-in changes no record, and is left out."""
        self.sent = False
        """By this step."""
        self.sent_earlier = False
        self.failure: Exception | None = None
        self._routine = routine.name
        self._values = values
        self._permit = permit
        self._announcing = asyncio.Lock()
        self._before_write = before_write
        self._forms = list(permit.forms) if permit and permit.routine == routine.name else []

    @property
    def learnt(self) -> Permit:
        return Permit(routine=self._routine, forms=tuple(self._forms))

    @property
    def may_be_asked(self) -> bool:
        return self.is_repaired or all(form.step != self._acting.describe() for form in self._forms)

    @property
    def can_announce_late(self) -> bool:
        """The step is known to send by requests that are held, so a crash before one is let go leaves no doubt."""
        methods = {form.method for form in self._forms if form.step == self.step.describe()}
        return not self.may_be_asked and not methods & {"GET", "SEND"}

    @property
    def _acting(self) -> Step:
        return Step(do="sign_in") if self.is_signing_in else self.step

    def begin(self, step: Step) -> None:
        self.sent_earlier |= self.sent
        self.step, self.requests, self.sent, self.is_repaired = step, [], False, False

    async def announce_write(self) -> None:
        async with self._announcing:
            if self._before_write:
                await self._before_write()
                self._before_write = None

    def covers(self, requests: list[Outgoing], intent: Intent) -> bool:
        permit = None if self.is_repaired else self._permit
        return permit is not None and all(
            permit.covers(self._routine, self._acting, each, intent, self._values.values()) for each in requests
        )

    async def before_passing(self) -> None:
        """With other values, the step's write may not be recognised as one."""
        if self.step.writes and not self.is_signing_in:
            await self.announce_write()

    async def before_sending(self, requests: list[Outgoing], intent: Intent) -> None:
        if not self.is_signing_in:
            try:
                await self.announce_write()
            except Exception as error:
                # This runs in the request's own task, which only refuses the request.
                self.failure = error
                raise
            self.sent = True
            self.requests += requests
        if not self.covers(requests, intent):
            forms = (Form.of(self._acting, each, intent, self._values.values()) for each in requests)
            self._forms = list(dict.fromkeys([*self._forms, *forms]))
