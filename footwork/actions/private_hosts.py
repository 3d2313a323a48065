"""Asking the person before the agent opens a host on their own computer or network."""

from urllib.parse import urlsplit

from footwork.browser.approvals.cards import DeclinedError
from footwork.browser.load_errors import connection_error
from footwork.browser.session import BrowserSession
from footwork.core.events import ApprovalAsked, SentValue
from footwork.policy.hosts import endpoint_of


async def clear_the_way(session: BrowserSession, address: str) -> None:
    """Raises when the address may not be opened, which leaves the open page as it is. The filter still has its say."""
    endpoint = endpoint_of(address)
    await session.writes.sharing.before_looking_up(address)
    obstacle = await session.network.obstacle(address)
    if endpoint is None or obstacle is None:
        return
    if obstacle != "private":
        raise connection_error(obstacle, endpoint)
    request = ApprovalAsked(
        kind="address",
        origin=f"{urlsplit(address).scheme}://{endpoint}",
        action=f"Open {endpoint}",
        values=[SentValue(label="Address", value=address)],
    )
    if not await session.oversight.approver.approves(request):
        session.writes.record.declined = True
        session.news.append(f"Opening {endpoint} was declined.")
        raise DeclinedError
    session.writes.sharing.clear(address)
