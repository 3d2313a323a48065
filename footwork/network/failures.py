"""Why a connection was not made."""

from typing import Literal

from footwork.policy.reachable_hosts import Refusal

Fault = Literal[
    "unknown_host",
    "unreachable",
    "offline",
    "timed_out",
    "company_refused",
    "company_sign_in",
    "company_kind",
    "hung_up",
]


class NoConnectionError(Exception):
    def __init__(self, reason: Refusal | Fault) -> None:
        super().__init__(reason)
        self.reason = reason
