"""What the sending process is told, and what it answers."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Order:
    urls: list[str]
    """The first that Apprise knows is used."""
    title: str
    body: str
    """With none, the target is only loaded."""
    tone: str
    is_confined: bool
    """It may use nothing of this computer's but the network."""
    is_rehearsal: bool
    proxy_port: int


@dataclass(frozen=True)
class Report:
    kind: Literal["loaded", "connecting", "unreachable", "sent", "failed", "invalid", "local"]
    text: str = ""
    """The service's name, the host that was looked up, or Apprise's complaint, which may quote the URL."""
    address: str = ""
    port: int = 0
