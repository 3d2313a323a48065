"""Sending one message to one target, under the rules on private hosts that hold for its owner."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from ipaddress import ip_address
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.core.event_wording import on_one_line
from footwork.core.wording import shorten
from footwork.network.dns_connect import Fault, NoConnectionError, SystemResolver, connect_directly
from footwork.network.filter import AllowedConnection, Filter, load_host_lists
from footwork.network.proxy import Proxy
from footwork.notifications.messages import TEST, Message
from footwork.notifications.sender_lines import Order, Report
from footwork.notifications.target_url import names_host, spellings, without_url
from footwork.policy.hosts import Endpoint, normal_host
from footwork.policy.oversight import Account
from footwork.policy.reachable_hosts import ReachableHosts, Refusal
from footwork.policy.trust import Trust

SECONDS_TO_SEND = 45
_COMMAND = (sys.executable, "-P", "-m", "footwork.notifications.sender")
_NEEDED_VARIABLES = (
    "PATH", "PYTHON", "SYSTEMROOT", "LD_LIBRARY_PATH", "HOME", "APPDATA", "TZ", "SSL_CERT_", "REQUESTS_CA_BUNDLE",
    "DISPLAY", "WAYLAND_DISPLAY", "DBUS_", "XDG_",
)  # fmt: skip
_LONGEST_COMPLAINT = 200
_REFUSALS: dict[Refusal | Fault, str] = {
    "needs_admin": "{} is a private host. An admin can allow it in Settings, under Private hosts.",
    "private": "It leads to {}, a private host that its URL does not name. FOOTWORK_PRIVATE_HOSTS can allow that.",
    "forbidden": "{} is an address that Footwork never connects to.",
    "own_port": "{} is one of Footwork's own ports.",
    "blocked": "{} is in FOOTWORK_BLOCK_SITES.",
}
_FAULTS: dict[Refusal | Fault, str] = {
    "unknown_host": "The name of {} was not found.",
    "offline": "This computer is offline.",
    "company_refused": "This network's proxy did not connect to {}.",
    "company_sign_in": "This network's proxy wants a sign-in.",
    "hung_up": "{} hung up without an answer.",
}
_ONLY_FOR_ADMINS = "Only an admin can add a target that uses this computer's desktop, log, programs or files."
_SEE_THE_MANUAL = "https://appriseit.com/services/ says how each service's URL is written."


class NotSentError(FootworkError):
    def __init__(self, why: str, *, may_pass: bool = False) -> None:
        super().__init__(why)
        self.may_pass = may_pass
        """Nothing was reached, so a later try cannot send it twice."""


class _Typed(Trust):
    """Whoever adds a target has typed the hosts in its URL, and no others."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url

    def typed(self, host: str, port: int) -> bool:
        return names_host(self._url, host, port)


class _TargetFilter(Filter):
    """Notes where the sender went. In a rehearsal it only judges, and makes no connection."""

    def __init__(self, url: str, account: Account, *, is_rehearsal: bool) -> None:
        # The list of sites, and the search services, are the browser's.
        lists = replace(load_host_lists(), allowed=(), search=frozenset())
        super().__init__(ReachableHosts(_Typed(url), lists, account=account), SystemResolver(), connect_directly)
        self.first: Endpoint | None = None
        self.trouble: tuple[Endpoint, Refusal | Fault] | None = None
        self.connections = 0
        self._admitted: Endpoint | None = None
        self._is_rehearsal = is_rehearsal

    async def open(self, endpoint: Endpoint, *, tunnel: bool) -> AllowedConnection:
        self.first = self.first or endpoint
        if self._is_rehearsal:
            raise NoConnectionError(await self.obstacle(f"{'https' if tunnel else 'http'}://{endpoint}") or "offline")
        connection = await super().open(endpoint, tunnel=tunnel)
        self.connections += 1
        return connection

    def note_failure(self, endpoint: Endpoint, reason: Refusal | Fault) -> None:
        super().note_failure(endpoint, reason)
        self.trouble = endpoint, reason

    def admits(self, report: Report) -> bool:
        """A connection that the sender makes itself, as for email."""
        endpoint = Endpoint(normal_host(report.text), report.port)
        self.first = self.first or endpoint
        refusal = self.refuses_address(endpoint, ip_address(report.address))
        if refusal or self._is_rehearsal:
            self.trouble = endpoint, refusal or "offline"
            return False
        self.connections, self._admitted, self.trouble = self.connections + 1, endpoint, None
        return True

    def note_unreachable(self) -> None:
        """Of the connection that was admitted last. The name's next address may still answer."""
        if self._admitted:
            self.connections, self.trouble, self._admitted = self.connections - 1, (self._admitted, "unreachable"), None


@dataclass
class _Outcome:
    way_out: _TargetFilter
    service: str = ""
    last: Report = Report("failed")  # noqa: RUF009  (it is frozen)

    def raise_if_refused(self) -> None:
        if (trouble := self.way_out.trouble) and trouble[1] in _REFUSALS:
            raise NotSentError(_REFUSALS[trouble[1]].format(trouble[0]))

    def error(self, url: str) -> NotSentError:
        complaint = shorten(on_one_line(without_url(self.last.text, url)), _LONGEST_COMPLAINT)
        if self.last.kind == "local":
            return NotSentError(_ONLY_FOR_ADMINS)
        if self.last.kind == "invalid":
            why = f" ({complaint.rstrip('.')})" if complaint else ""
            return NotSentError(f"That URL names no service that can be used here{why}. {_SEE_THE_MANUAL}")
        if trouble := self.way_out.trouble:
            why = (_REFUSALS | _FAULTS).get(trouble[1], "{} could not be reached.").format(trouble[0])
            return NotSentError(why, may_pass=trouble[1] not in _REFUSALS and not self.way_out.connections)
        why = f"The service did not take the message. {complaint}".strip()
        return NotSentError(why, may_pass=not self.way_out.connections)


async def deliver(url: str, message: Message, account: Account) -> None:
    outcome = await _run_sender(url, message, account, is_confined=not account.is_admin, is_rehearsal=False)
    if outcome.last.kind != "sent":
        raise outcome.error(url)


async def rehearse(url: str, account: Account) -> str:
    """Goes as far as the first connection, and sends nothing. Returns what the target may be shown as."""
    outcome = await _run_sender(url, TEST, account, is_confined=True, is_rehearsal=True)
    outcome.raise_if_refused()
    if first := outcome.way_out.first:
        return f"{outcome.service} at {first.host if first.port in (80, 443) else first}"
    if account.is_admin and outcome.last.kind != "failed":
        outcome = await _run_sender(url, replace(TEST, body=""), account, is_confined=False, is_rehearsal=True)
        if outcome.last.kind == "sent":
            return outcome.service
    raise outcome.error(url)


async def _run_sender(
    url: str, message: Message, account: Account, *, is_confined: bool, is_rehearsal: bool
) -> _Outcome:
    outcome = _Outcome(_TargetFilter(url, account, is_rehearsal=is_rehearsal))
    proxy = Proxy(outcome.way_out)
    try:
        await proxy.start()
        order = Order(spellings(url), message.title, message.body, message.tone, is_confined, is_rehearsal, proxy.port)
        # In a group of its own, so that the signal that closes Footwork does not cut its last messages off.
        process = await asyncio.create_subprocess_exec(
            *_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=_environment(proxy), start_new_session=True
        )
        try:
            async with asyncio.timeout(SECONDS_TO_SEND):
                await _converse(process, order, outcome)
        except TimeoutError:
            raise NotSentError(f"There was no answer within {SECONDS_TO_SEND} seconds.") from None
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    except OSError as error:
        raise NotSentError(f"The program that sends could not be run ({error.strerror}).", may_pass=True) from None
    finally:
        proxy.close()
    return outcome


async def _converse(process: asyncio.subprocess.Process, order: Order, outcome: _Outcome) -> None:
    assert process.stdin
    assert process.stdout
    # Not as an argument, which every user of this computer could read.
    process.stdin.write(json.dumps(asdict(order)).encode() + b"\n")
    async for line in process.stdout:
        report = Report(**json.loads(line))
        if report.kind == "loaded":
            outcome.service = report.text
        elif report.kind == "connecting":
            process.stdin.write(json.dumps(outcome.way_out.admits(report)).encode() + b"\n")
        elif report.kind == "unreachable":
            outcome.way_out.note_unreachable()
        else:
            outcome.last = report
            return


def _environment(proxy: Proxy) -> dict[str, str]:
    needed = {name: value for name, value in os.environ.items() if name.upper().startswith(_NEEDED_VARIABLES)}
    address = proxy.url.replace("://", f"://{proxy.username}:{proxy.password}@")
    # Otherwise the passwords in ~/.netrc would go to whichever host a target names.
    return needed | {"http_proxy": address, "https_proxy": address, "NETRC": str(Path(os.devnull, "none"))}
