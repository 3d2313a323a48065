"""The articles, whose texts and pictures are in templates/, and last month's orders as a file to download."""

import csv
import io
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from footwork.demo.site.catalog import PRODUCTS
from footwork.demo.site.pages import render

_ORDERS = 120
_SHARE_OF_REGION = {"North": 5, "South": 3, "East": 2, "West": 4}
_COLUMNS = ("Order", "Date", "Region", "Product", "Quantity", "Dollars")


@dataclass(frozen=True)
class Article:
    slug: str
    title: str
    summary: str


_ARTICLES = (
    Article("safe-water", "Making stream water safe to drink", "Filters, tablets, ultraviolet light and the kettle."),
    Article("contour-lines", "How to read contour lines", "See the shape of a hill before you get there."),
    Article("lumens", "How bright should a lantern be?", "What lumens measure, and how few you need."),
)
ARTICLES = {article.slug: article for article in _ARTICLES}


async def list_articles(request: Request) -> Response:
    return render(request, "articles.html", articles=_ARTICLES)


async def show_article(request: Request) -> Response:
    if article := ARTICLES.get(request.path_params["slug"]):
        return render(request, "article.html", article=article)
    raise HTTPException(404)


def _last_day() -> date:
    return date.today().replace(day=1) - timedelta(days=1)


def _orders() -> list[tuple[int, date, str, str, int, int]]:
    """Made up afresh for each month, so that an answer with the right totals must have been worked out."""
    last = _last_day()
    chance = Random(last.toordinal())
    days = sorted(last.replace(day=chance.randint(1, last.day)) for _ in range(_ORDERS))
    regions = chance.choices(list(_SHARE_OF_REGION), list(_SHARE_OF_REGION.values()), k=_ORDERS)
    orders = []
    for number, (day, region) in enumerate(zip(days, regions, strict=True), 1001):
        product, quantity = chance.choice(list(PRODUCTS.values())), chance.randint(1, 3)
        orders.append((number, day, region, product.name, quantity, quantity * product.dollars))
    return orders


async def show_sales(request: Request) -> Response:
    return render(request, "sales.html", month=f"{_last_day():%B %Y}", orders=_ORDERS, columns=_COLUMNS)


async def download_orders(_request: Request) -> Response:
    csv.writer(text := io.StringIO()).writerows([_COLUMNS, *_orders()])
    attachment = {"content-disposition": 'attachment; filename="orders.csv"'}
    return Response(text.getvalue(), headers=attachment, media_type="text/csv")


ROUTES = [
    Route("/articles", list_articles),
    Route("/articles/{slug}", show_article),
    Route("/sales", show_sales),
    Route("/sales/orders.csv", download_orders),
]
