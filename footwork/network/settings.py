"""The settings that say where chats may connect."""

from pydantic import AliasChoices, Field

from footwork.core.errors import FootworkError
from footwork.core.settings import PREFIX, FromEnvironment, load_settings
from footwork.policy.host_lists import private_host_patterns, site_patterns
from footwork.policy.hosts import endpoint_of
from footwork.policy.reach import HostLists


class NetworkSettings(FromEnvironment):
    allow_sites: str = ""
    block_sites: str = ""
    private_hosts: str = ""
    # The door checks this one.
    public_url: str = ""
    # Searching checks these two. Here they only open the hosts that they name.
    search_engines: str = Field("", repr=False)
    searxng_url: str = Field("", validation_alias=AliasChoices("SEARXNG_URL", "SEARXNG_BASE_URL"), repr=False)


def load_host_lists() -> HostLists:
    settings = load_settings(NetworkSettings)
    lists = []
    for name, parse in (
        ("allow_sites", site_patterns),
        ("block_sites", site_patterns),
        ("private_hosts", private_host_patterns),
    ):
        try:
            lists.append(parse(getattr(settings, name)))
        except ValueError as error:
            raise FootworkError(f"{PREFIX}{name.upper()} cannot be used: {error}.") from None
    allowed, blocked, private = lists
    search = (endpoint_of(each.strip()) for each in (*settings.search_engines.split(","), settings.searxng_url))
    return HostLists(
        allowed, blocked, private, frozenset(filter(None, search)), endpoint_of(settings.public_url.strip())
    )
