"""What every part of the site shares: rendering pages, reading forms, and what visitors leave behind."""

import secrets
from dataclasses import dataclass, field
from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

# Without the letters and digits that look alike, such as O and 0.
_REFERENCE_ALPHABET = "ACDEFHJKMNPRTWXY34679"
VISITOR_COOKIE = "practice_visitor"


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


def _long_date(day: date) -> str:
    # strftime's code for a day with no leading zero differs between systems.
    return f"{day:%A} {day.day} {day:%B %Y}"


_TEMPLATES = Environment(
    loader=PackageLoader("footwork.demo.site"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["long_date"] = _long_date


def records_of(request: Request) -> Records:
    records: Records = request.app.state.records
    return records


def basket_of(request: Request) -> dict[str, int]:
    return records_of(request).baskets.get(request.cookies.get(VISITOR_COOKIE, ""), {})


def render(request: Request, template: str, *, status: int = 200, **context: object) -> HTMLResponse:
    """Under a root, the page is for the person's own browser, and only to read."""
    root = request.scope.get("root_path", "")
    page = _TEMPLATES.get_template(template).render(
        root=root, path=request.url.path.removeprefix(root), basket_size=sum(basket_of(request).values()), **context
    )
    return HTMLResponse(page, status)


async def read_form(request: Request) -> dict[str, str]:
    async with request.form() as form:
        return {name: value.strip() for name, value in form.items() if isinstance(value, str)}


def number_up_to(most: int, text: str) -> int | None:
    """The whole number from 1 to `most` that the text holds, if it holds one."""
    try:
        number = int(text)
    except ValueError:
        return None
    return number if 1 <= number <= most else None
