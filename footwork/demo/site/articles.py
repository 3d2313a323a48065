"""The articles. Each one's text is in templates/articles, and its picture in templates/pictures."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from footwork.demo.site.pages import render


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


ROUTES = [Route("/articles", list_articles), Route("/articles/{slug}", show_article)]
