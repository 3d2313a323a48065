"""Which login may be filled in where, and which cookies belong to a site."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from footwork.policy.addresses import origin_of
from footwork.policy.hosts import normal_host, site_of


@dataclass(frozen=True)
class Login:
    origin: str
    username: str
    password: str = field(repr=False)

    @property
    def placeholders(self) -> str:
        return "{{username}} and {{password}}" if self.username else "{{password}}"


def may_fill(bound: str, address: str) -> bool:
    """The same scheme, host and port. The one exception is the step up from http to https on the usual ports."""
    origin = origin_of(address)
    if not origin or origin == bound:
        return bool(origin)
    return urlsplit(origin).port is None and bound == origin.replace("https://", "http://", 1)


def is_cookie_of(origin: str, cookie_domain: str) -> bool:
    """Whether the cookie's host has the same owner. Cookies know no ports."""
    host, domain = urlsplit(origin).hostname or "", normal_host(cookie_domain.lstrip("."))
    if host == domain:
        return True
    return ":" not in host + domain and site_of(f"https://{host}") == site_of(f"https://{domain}")


@dataclass
class Keychain:
    """What can be filled in for one chat."""

    saved: list[Login] = field(default_factory=list)
    given: dict[str, Login] = field(default_factory=dict)
    """From the masked prompt and not saved, by origin."""
    codes: dict[str, str] = field(default_factory=dict, repr=False)
    """By origin. Each is filled in once."""
    approved: set[str] = field(default_factory=set)
    """The origins at which the person has said to sign in, until that is done or the run ends."""

    def login_for(self, address: str) -> Login | None:
        fitting = [each for each in (*self.given.values(), *self.saved) if may_fill(each.origin, address)]
        return min(fitting, key=lambda each: each.origin != origin_of(address), default=None)
