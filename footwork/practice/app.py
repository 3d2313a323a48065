"""The site's parts, put together."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from footwork.practice import articles, sales, shop, walks
from footwork.practice.pages import render
from footwork.practice.records import Records


def build_app(records: Records) -> Starlette:
    static = Mount("/static", StaticFiles(packages=[("footwork.practice", "static")]))
    app = Starlette(
        routes=[Route("/", _home), *shop.ROUTES, *walks.ROUTES, *articles.ROUTES, *sales.ROUTES, static],
        exception_handlers={404: _not_found},
    )
    app.state.records = records
    return app


async def _home(request: Request) -> Response:
    return render(request, "home.html")


async def _not_found(request: Request, _error: Exception) -> Response:
    return render(request, "not_found.html", status=404)
