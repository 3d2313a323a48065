"""The models of one run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from footwork.models.protocol import Model
from footwork.models.retry_fallback import BeforeRequest


@dataclass(frozen=True)
class Models:
    main: Model
    selector: Model | None = None
    """A cheaper one that picks speakers."""
    named: Mapping[str, Model] = field(default_factory=dict)
    """By what an agent's `model` field says."""
    before: BeforeRequest | None = None
    """What they await ahead of each request."""
