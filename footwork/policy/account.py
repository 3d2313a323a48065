"""What a chat's owner may do. This is the person with no account, who may do everything and answers to nobody."""

from collections.abc import Sequence
from typing import Literal

from footwork.core.events import ApprovalAsked
from footwork.policy.host_lists import HostPattern


class Account:
    is_admin = True
    is_alone = True
    """Whether nobody else's chats use the browser, which has one clipboard for all."""
    reachable_hosts: Sequence[HostPattern] | None = None
    """The private hosts that they can open by naming or approving them. None is any."""

    async def refresh(self) -> None:
        """Reads these again, so that an admin's command holds at once."""

    def note_unasked(self, request: ApprovalAsked, how: Literal["site", "standing"]) -> None:
        """An earlier answer covers this, so it goes ahead with no card."""
