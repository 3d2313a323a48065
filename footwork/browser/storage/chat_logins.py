"""One chat's logins: what it may fill in, which passwords it hides, and where it stays signed in."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, Request

from footwork.browser.requests.page_loads import is_top
from footwork.browser.storage.chat_cookies import ChatCookies
from footwork.browser.storage.stay_signed_in import SignedInSites
from footwork.core.events import ActionDone, ControlChanged, Event, PrivateSeen, RunEnded
from footwork.policy.addresses import origin_of
from footwork.policy.hosts import site_of
from footwork.policy.known_passwords import is_guessable
from footwork.policy.logins import Login
from footwork.policy.oversight import Oversight
from footwork.store.logins import SavedLogins

LONGEST_PASSWORD = 256
# A page can claim that anything was typed, and each password makes every view a little slower.
_MOST_TYPED = 100


class ChatLogins:
    def __init__(self, saved: SavedLogins, oversight: Oversight, state_file: Path) -> None:
        self.cookies = SignedInSites(saved)
        self.state = ChatCookies(state_file, saved, self.cookies)
        self.was_given_secrets = False
        self._saved = saved
        self._oversight = oversight
        self._private_origins: set[str] = set()
        self._typed = ""
        self._attempts = 0
        oversight.keychain.saved = saved.logins

    async def prepare(self, context: BrowserContext, *, is_beside: bool) -> None:
        """Give a new context the chat's cookies and storage, before its first page."""
        await self.refresh()
        if is_beside:
            await self.state.lend_to(context)
        else:
            await self.state.give_to(context)
            await context.expose_binding("__footworkTypedPassword", self._on_typed)
        context.on("request", self._on_request)

    def hear(self, event: Event) -> None:
        if isinstance(event, ActionDone | ControlChanged | RunEnded):
            self.cookies.renew_soon()
        if isinstance(event, RunEnded):
            self._oversight.keychain.approved.clear()

    def hide_passwords(self, message: str) -> str:
        """For what the person writes in the chat."""
        return self._saved.passwords.hide(message)

    async def give(self, login: Login, *, save: bool) -> None:
        self._hide(login.password)
        self._oversight.keychain.approved.add(login.origin)
        if save:
            await self._saved.save(login)
            self._oversight.keychain.given.pop(login.origin, None)
        else:
            self._oversight.keychain.given[login.origin] = login

    def give_code(self, origin: str, code: str) -> None:
        self._hide(code)
        self._oversight.keychain.approved.add(origin)
        self._oversight.keychain.codes[origin] = code

    async def refresh(self) -> None:
        await self._saved.refresh()
        # Hiding a word tells the model that it is a password. So a guessable one waits until its site is opened.
        for login in self._saved.logins:
            if not is_guessable(login.password):
                self._oversight.secrets.add(login.password)

    def _hide(self, secret: str, slot: Hashable = None) -> None:
        self.was_given_secrets = True
        self._oversight.secrets.add(secret, slot=slot)
        self._saved.passwords.add(secret, slot=slot)

    def _on_request(self, request: Request) -> None:
        if not (self._saved.logins or self._saved.sites) or request.resource_type != "document":
            return
        if self.cookies.signs_in_at(request.url):
            self._seen_private(request.url)
        for login in self._saved.logins:
            if not is_guessable(login.password) or (site_of(login.origin) == site_of(request.url) and is_top(request)):
                self._oversight.secrets.add(login.password)

    def _on_typed(self, source: dict[str, Any], value: object = None, *_: object) -> None:
        """Called with all that a password field holds, after each key."""
        if not self._oversight.person_has_control or not isinstance(value, str) or len(value) > LONGEST_PASSWORD:
            return
        goes_on = value.startswith(self._typed) or abs(len(value) - len(self._typed)) == 1
        self._attempts += not goes_on
        self._typed = value
        self._hide(value, slot=(id(self), self._attempts % _MOST_TYPED))
        self._seen_private(source["frame"].url)

    def _seen_private(self, address: str) -> None:
        if (origin := origin_of(address)) not in self._private_origins:
            self._private_origins.add(origin)
            self._oversight.journal.emit(PrivateSeen(origin=origin))
