"""The rights and site rules of a chat's owner, as the store has them."""

import asyncio
import logging
from collections.abc import Callable
from typing import Literal

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAsked, Shape
from footwork.core.users import WITHOUT_ACCOUNT
from footwork.policy.host_lists import private_host_patterns
from footwork.policy.oversight import Account
from footwork.policy.site_rules import Rule, SiteRules
from footwork.runs.event_log import ChatLog
from footwork.store.chats import Store
from footwork.store.ledger import How
from footwork.store.site_rules import SiteRuleRows

_log = logging.getLogger(__name__)


class StoredAccount(Account):
    """It has no rights until its first `refresh`."""

    def __init__(
        self, store: Store, log: ChatLog, run: Callable[[], str | None], *, approves_writes: Callable[[], bool]
    ) -> None:
        self.is_admin, self.is_alone, self.reachable_hosts = False, False, ()
        self.has_other_users = False
        self._store = store
        self._log = log
        self._run = run
        self._approves_writes = approves_writes

    async def refresh(self) -> None:
        await asyncio.to_thread(self._read)

    def _read(self) -> None:
        store = self._store
        try:
            owner = store.users.get(store.owner)
        except FootworkError:
            self.is_admin, self.is_alone, self.reachable_hosts = False, False, ()
            return
        is_admin, is_alone = owner.is_admin, owner is WITHOUT_ACCOUNT
        has_other_users = not is_alone and len(store.users.all()) > 1
        self.reachable_hosts = None if is_admin else private_host_patterns(",".join(store.rules.reachable_hosts()))
        self.is_admin, self.is_alone, self.has_other_users = is_admin, is_alone, has_other_users

    def note_unasked(self, request: ApprovalAsked, how: Literal["site", "standing"]) -> None:
        request.run = self._run()
        self._log.secrets.hide_in_event(request)
        # After the first row, --yes covers the others as a standing approval would.
        given: How = "option --yes" if self._approves_writes() and how == "standing" else how
        self._log.later(self._store.ledger.enter_unasked, self._store.owner, self._log.chat_id, request, given)


class StoredSiteRules(SiteRules):
    """A request waits on these, so neither fails. Without its rule, it is only judged or asked about again."""

    def __init__(self, rows: SiteRuleRows, log: ChatLog) -> None:
        super().__init__()
        self._rows, self._log = rows, log

    async def refresh(self, shape: Shape) -> None:
        try:
            self._rules[shape.site, shape.key] = await self._log.call(self._rows.about, shape)
        except Exception as error:
            self._rules[shape.site, shape.key] = None
            _log.warning("A site rule could not be read (%s)", type(error).__name__)

    def keep(self, shape: Shape, rule: Rule) -> None:
        super().keep(shape, rule)
        self._log.later(self._put, shape.model_copy(update={"words": self._log.secrets.hide(shape.words)}), rule)

    def _put(self, shape: Shape, rule: Rule) -> None:
        try:
            self._rows.keep(shape, rule)
        except Exception as error:
            _log.warning("A site rule could not be stored (%s)", type(error).__name__)
