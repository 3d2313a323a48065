"""A chat owner's account as it is stored at this moment, so that an admin's command holds at once."""

import logging
from collections.abc import Callable, Sequence
from typing import Literal

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAsked, Shape
from footwork.policy.account import Account
from footwork.policy.host_lists import HostPattern, private_host_patterns
from footwork.policy.known_passwords import Secrets
from footwork.policy.site_rules import Rule, SiteRules
from footwork.runs.event_log import ChatLog
from footwork.store.chats import Store
from footwork.store.ledger import How
from footwork.store.site_rules import SiteRuleRows

_log = logging.getLogger(__name__)


class StoredAccount(Account):
    def __init__(self, store: Store, log: ChatLog, run: Callable[[], str | None], *, approves_writes: bool) -> None:
        self._store = store
        self._log = log
        self._run = run
        self._approves_writes = approves_writes

    def is_admin(self) -> bool:
        try:
            return self._store.users.get(self._store.owner).is_admin
        except FootworkError:
            return False

    def is_alone(self) -> bool:
        return not self._store.users.exist()

    def reachable_hosts(self) -> Sequence[HostPattern] | None:
        return None if self.is_admin() else private_host_patterns(",".join(self._store.rules.reachable_hosts()))

    def note_unasked(self, request: ApprovalAsked, how: Literal["site", "standing"]) -> None:
        request.run = self._run()
        self._log.secrets.hide_in_event(request)
        # After the first row, --yes covers the others as a standing approval would.
        given: How = "option --yes" if self._approves_writes and how == "standing" else how
        self._store.ledger.enter_unasked(self._store.owner, self._log.chat_id, request, given)


class StoredSiteRules(SiteRules):
    """A request waits on these, so neither fails. Without its rule, it is only judged or asked about again."""

    def __init__(self, rows: SiteRuleRows, secrets: Secrets) -> None:
        super().__init__()
        self._rows = rows
        self._secrets = secrets

    def about(self, shape: Shape) -> Rule | None:
        try:
            return self._rows.about(shape)
        except Exception as error:
            _log.warning("A site rule could not be read (%s)", type(error).__name__)
            return None

    def keep(self, shape: Shape, rule: Rule) -> None:
        try:
            self._rows.keep(shape.model_copy(update={"words": self._secrets.hide(shape.words)}), rule)
        except Exception as error:
            _log.warning("A site rule could not be stored (%s)", type(error).__name__)
