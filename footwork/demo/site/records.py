"""What visitors leave behind. It is kept in memory, so a test can check what was really sent."""

import secrets
from dataclasses import dataclass, field
from datetime import date

# Without the letters and digits that look alike, such as O and 0.
_REFERENCE_ALPHABET = "ACDEFHJKMNPRTWXY34679"


@dataclass(frozen=True)
class Booking:
    reference: str
    name: str
    walk: str
    """The walk's name, as the form shows it."""
    day: date
    people: int
    packed_lunch: bool


@dataclass(frozen=True)
class OrderLine:
    product: str
    """The product's name."""
    quantity: int
    dollars: int
    """For the whole quantity."""


@dataclass(frozen=True)
class Order:
    reference: str
    lines: tuple[OrderLine, ...]

    @property
    def dollars(self) -> int:
        return sum(line.dollars for line in self.lines)


@dataclass
class Records:
    bookings: list[Booking] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    baskets: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each visitor, the quantity of each product by its slug."""


def new_reference(prefix: str) -> str:
    """Random, so that an answer which holds it must have been read from the page."""
    return f"{prefix}-{''.join(secrets.choice(_REFERENCE_ALPHABET) for _ in range(6))}"
