"""How the person oversees one chat's browser. It lasts as long as the chat, across runs."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from footwork.core.events import Journal, SiteReply
from footwork.core.human import Approver
from footwork.policy.account import Account
from footwork.policy.known_passwords import Secrets
from footwork.policy.logins import Keychain
from footwork.policy.site_rules import Judgement, SiteRules
from footwork.policy.trust import Trust


async def _nothing_to_store() -> None:
    pass


@dataclass
class Oversight:
    approver: Approver
    journal: Journal
    """The current run's, or between runs the chat's own."""
    trust: Trust = field(default_factory=Trust)
    secrets: Secrets = field(default_factory=Secrets)
    keychain: Keychain = field(default_factory=Keychain)
    account: Account = field(default_factory=Account)
    site_rules: SiteRules = field(default_factory=SiteRules)
    stored: Callable[[], Awaitable[None]] = _nothing_to_store
    """Waits until all that the journal was given is stored. It raises if that failed, and nothing may then be sent."""
    judge: Callable[[list[str]], Awaitable[list[Judgement] | None]] | None = None
    """Gives a verdict for each item, or none at all. Only a team's run has one."""
    receipt: list[SiteReply] = field(default_factory=list)
    """Of the current run, from all of its pages."""
    person_has_control: bool = False
    person_has_acted: bool = False
    """Since taking over. From then on, what happens in the browser is their own doing."""
