"""Rendering pages and reading forms, for every part of the site."""

from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from footwork.demo.site.records import Records

VISITOR_COOKIE = "practice_visitor"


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
    page = _TEMPLATES.get_template(template).render(
        path=request.url.path, basket_size=sum(basket_of(request).values()), **context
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
