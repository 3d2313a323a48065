"""The sign-in page, which is shown at whatever address was asked for, and leads back there."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from footwork.core.settings import BUNDLE
from footwork.web.auth.cookies import origin_in
from footwork.web.chainlit_patches import oauth_providers

if TYPE_CHECKING:
    from jinja2 import Environment

# A browser reads // and /\ as the start of another site's name, and skips tabs and line breaks.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]{0,1000}")
_NOT_TO_RETURN_TO = ("/login", "/sign-in", "/auth/", "/invitation")
_TITLES = {
    "github": "GitHub",
    "gitlab": "GitLab",
    "azure-ad": "Microsoft",
    "azure-ad-hybrid": "Microsoft",
    "aws-cognito": "Amazon Cognito",
    "generic": "Single sign-on",
}


def provider_title(provider_id: str) -> str:
    return _TITLES.get(provider_id) or provider_id[:1].upper() + provider_id[1:]


def provider_titles() -> dict[str, str]:
    return {each: provider_title(each) for each in oauth_providers()}


def own_address(address: str) -> str:
    """The address if it is safe to go to after signing in, or else the chat's."""
    return address if _OWN_ADDRESS.fullmatch(address) and not address.startswith(_NOT_TO_RETURN_TO) else "/"


def address_asked_for(request: HTTPConnection) -> str:
    if request.scope["path"] == "/login":
        # Where Chainlit's page goes when it finds itself signed out.
        return request.headers.get("referer", "").removeprefix(origin_in(request.scope))
    query = urlencode([(name, value) for name, value in request.query_params.multi_items() if name != "token"])
    return f"{quote(request.scope['path'])}?{query}".removesuffix("?")


def sign_in_page(address: str, problem: str = "", name: str = "", status: int = 401) -> Response:
    values = {"next": own_address(address), "problem": problem, "name": name, "providers": provider_titles()}
    return open_page("sign_in.html", status, **values)


def open_page(template: str, status: int, /, **values: object) -> Response:
    """One that needs no sign-in, and so can load no other file."""
    return HTMLResponse(_templates().get_template(template).render(values), status)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(autoescape=True, loader=FileSystemLoader(Path(__file__).parent))
    templates.globals["mark"] = (BUNDLE / "public" / "mark.svg").read_text(encoding="utf-8")
    return templates
